import { sumOf } from "../domain/collections.ts";
import { editUnits } from "../domain/edit-units.ts";
import { type Finding, gradeSchema } from "../domain/finding.ts";
import { takenByPlainApply } from "../edit/choose.ts";
import type { Proposal } from "../github/markers.ts";
import { weakestGrade } from "../github/proposal-text.ts";

/** Best first. A proposal that would do the same as an `earlier` one keeps its age. */
export function propose(findings: readonly Finding[], earlier: readonly Proposal[] = []) {
  const ages = new Map(earlier.map((proposal) => [effectOf(proposal.findings), proposal.since]));
  const now = Math.floor(Date.now() / 1000);
  return editUnits(findings.filter((finding) => finding.action !== "keep"))
    .map(
      (unit): Proposal => ({
        findings: [...unit],
        plain: unit.every(takenByPlainApply),
        since: ages.get(effectOf(unit)) ?? now,
      }),
    )
    .sort((one, other) => rankOf(one) - rankOf(other) || linesOf(other) - linesOf(one));
}

function effectOf(findings: readonly Finding[]): string {
  return JSON.stringify(
    findings.map((one) => [
      [one.id, one.action, one.grade, one.protection, one.contextHash],
      [one.newCode?.code, one.newCode?.imports],
      one.reliesOn.map(({ test, testHash, contextHash }) => [test, testHash, contextHash]),
    ]),
  );
}

/** What plain `apply` takes, then the rest by grade. */
function rankOf({ findings, plain }: Proposal): number {
  const grades = gradeSchema.options;
  return grades.indexOf(weakestGrade(findings)) + (plain ? 0 : grades.length);
}

function linesOf({ findings }: Proposal): number {
  return sumOf(findings, ({ startLine, endLine }) => endLine - startLine + 1);
}

import { carriesEdit, editUnits, isUntried, mergeGroupOf } from "../domain/edit-units.ts";
import { UserError } from "../domain/errors.ts";
import type { Confidence, Finding } from "../domain/finding.ts";
import { pathPrefix } from "../domain/ids.ts";

export type Choice = {
  /** Finding ids, merge groups or test ids. They are taken whatever their grade. */
  ids?: readonly string[];
  all?: boolean;
  deletionsOnly?: boolean;
  minConfidence?: Confidence;
  /** A prefix of test files' paths. */
  only?: string;
};

const CONFIDENCE_RANK: Record<Confidence, number> = { low: 0, medium: 1, high: 2 };

export function takenByPlainApply(finding: Finding): boolean {
  return isBacked(finding, "medium");
}

/** A merge is chosen whole or not at all. Throws if an id names no finding. */
export function chooseFindings(findings: readonly Finding[], choice: Choice = {}): Finding[] {
  const ids = new Set(choice.ids);
  const known = new Set(findings.flatMap(namesOf));
  const unknown = [...ids].filter((id) => !known.has(id));
  if (unknown.length > 0) {
    throw new UserError(
      `No finding has the id ${unknown.join(", ")}. Take the ids from the latest audit.`,
    );
  }

  const prefix = pathPrefix(choice.only);
  const passesFilters = (finding: Finding) =>
    finding.path.startsWith(prefix) &&
    isAtLeast(finding, choice.minConfidence ?? "low") &&
    (finding.action === "delete" || !choice.deletionsOnly);
  const isTaken = (finding: Finding) =>
    choice.all ? carriesEdit(finding) : isBacked(finding, choice.minConfidence ?? "medium");
  const isNamed = (finding: Finding) => namesOf(finding).some((name) => ids.has(name));

  return editUnits(findings)
    .filter((unit) => (ids.size > 0 ? unit.some(isNamed) : unit.every(isTaken)))
    .filter((unit) => unit.every(passesFilters))
    .flat();
}

function isBacked(finding: Finding, judgedFrom: Confidence): boolean {
  if (!carriesEdit(finding) || finding.grade === "lossy") return false;
  const grade = isUntried(finding) ? "judged" : finding.grade;
  if (finding.protection !== undefined) return finding.action === "merge" && grade === "proven";
  return grade !== "judged" || (finding.language !== "python" && isAtLeast(finding, judgedFrom));
}

function isAtLeast(finding: Finding, confidence: Confidence): boolean {
  return CONFIDENCE_RANK[finding.confidence] >= CONFIDENCE_RANK[confidence];
}

function namesOf(finding: Finding): string[] {
  return [finding.id, finding.test, mergeGroupOf(finding) ?? finding.id];
}

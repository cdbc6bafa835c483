import type { AuditReport } from "../../domain/audit-report.ts";
import { isUntried } from "../../domain/edit-units.ts";
import { counted, dollars } from "../../domain/figures.ts";
import { GRADE_MEANINGS } from "../../domain/grades.ts";
import { type ProjectPath, withoutPath } from "../../domain/ids.ts";
import { type PreviewedProposal, type Savings, type Totals, totalsOf } from "../audit-proposals.ts";

export type Workspace = {
  name: string;
  /** Absolute, for the links that open an editor. */
  root: string;
  read(path: ProjectPath): string | undefined;
};

/** All that the page's script gets. It is written and read by the same version. */
export function pageData(
  report: AuditReport,
  proposals: readonly PreviewedProposal[],
  { name, root, read }: Workspace,
) {
  const items = [
    ...proposals.map(itemOf),
    ...report.notices.map((notice) => ({ ...notice, action: "notice" })),
    ...report.files.flatMap(({ path, unaudited: reason }) =>
      reason === undefined ? [] : { action: "unaudited", path, reason },
    ),
  ];
  const shown = new Set(items.map(({ path }) => path));
  return {
    name,
    root: root.replaceAll("\\", "/"),
    createdAt: report.createdAt,
    model: report.model,
    problems: report.problems ?? [],
    figures: figuresOf(report, totalsOf(report, proposals)),
    grades: GRADE_MEANINGS,
    files: report.files.map(({ path, language, tests }) => ({
      path,
      language,
      tests,
      text: shown.has(path) ? read(path) : undefined,
    })),
    items,
  };
}

function itemOf({ findings, applied, diffs, refusal, isStale }: PreviewedProposal) {
  const [first] = findings;
  const { id, path, action, category, reason, confidence, grade, source, bar, evidence } = first;
  return {
    ...{ id, path, action, category, reason, confidence, source, bar, evidence, applied, refusal },
    grade: applied === "never" ? undefined : grade,
    coveredBy: first.coveredBy ?? undefined,
    protection: first.protection,
    isUntried: isUntried(first) || undefined,
    isStale: isStale || undefined,
    tests: findings.map((finding) => ({
      id: finding.id,
      name: withoutPath(finding.test),
      path: finding.path,
      startLine: finding.startLine,
      endLine: finding.endLine,
      seconds: finding.seconds,
    })),
    diffs: diffs.length > 0 ? diffs.map(({ path, hunks }) => ({ path, hunks })) : undefined,
  };
}

function figuresOf({ model, usage, findings }: AuditReport, { all, plain, ...totals }: Totals) {
  const whole = (figure: number) => figure.toLocaleString("en-US");
  const saving = (label: string, format: (savings: Savings) => string) => ({
    label,
    value: format(all),
    note: `${format(plain)} by plain apply`,
  });
  const unaudited = totals.unauditedFiles > 0 ? `, ${whole(totals.unauditedFiles)} unaudited` : "";
  return [
    {
      label: "Tests",
      value: whole(totals.tests),
      note: `in ${counted(totals.files, "file")}${unaudited}`,
    },
    saving("Tests to remove", ({ tests }) => whole(tests)),
    saving("Lines to save", ({ lines }) => whole(lines)),
    findings.some(({ seconds }) => seconds !== undefined)
      ? saving("Time to save", ({ seconds }) => duration(seconds))
      : { label: "Time to save", value: "–", note: "not measured" },
    {
      label: "Cost of this audit",
      value: dollars(usage.cost),
      note:
        model === null
          ? "no model was used"
          : counted(usage.inputTokens + usage.outputTokens, "token"),
    },
  ];
}

function duration(seconds: number): string {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

import type { AuditReport } from "../domain/audit-report.ts";
import { sumOf } from "../domain/collections.ts";
import type { EditUnit } from "../domain/edit-units.ts";
import { counted } from "../domain/figures.ts";
import type { ProjectPath } from "../domain/ids.ts";

/** One verdict as a person acts on it: a finding, or all the members of a merge. */
export type Proposal = {
  findings: EditUnit;
  /** Which `apply` makes its edit. With `never` it has none: it is advice, or says to keep. */
  applied: "plainly" | "on request" | "never";
  /** Why its edit cannot be made now. */
  refusal?: string;
};

type Hunk = { oldStart: number; newStart: number; lines: readonly string[] };
type Diff = { path: ProjectPath; hunks: readonly Hunk[]; patch: string };

export type PreviewedProposal = Proposal & {
  diffs: readonly Diff[];
  /** The test has changed since the audit, so its lines are no longer known. */
  isStale: boolean;
};

export type Savings = { edits: number; tests: number; lines: number; seconds: number };

export type Totals = {
  files: number;
  tests: number;
  unauditedFiles: number;
  /** Findings that propose a change and come with no edit. */
  advice: number;
  /** Edits that cannot be made now, and so save nothing. */
  refused: number;
  all: Savings;
  plain: Savings;
};

export function totalsOf(report: AuditReport, proposals: readonly Proposal[]): Totals {
  const proposed = proposals.filter(({ applied }) => applied !== "never");
  const edits = proposed.filter(({ refusal }) => !refusal);
  return {
    files: report.files.length,
    tests: sumOf(report.files, (file) => file.tests),
    unauditedFiles: report.files.filter((file) => file.unaudited !== undefined).length,
    advice: proposals.filter(proposesChange).length - proposed.length,
    refused: proposed.length - edits.length,
    all: savingsOf(edits),
    plain: savingsOf(edits.filter(({ applied }) => applied === "plainly")),
  };
}

export function proposesChange({ findings }: Proposal): boolean {
  return findings[0].action !== "keep";
}

/** "3 tests, 41 lines and 1.2 s". Time is left out when none was recorded. */
export function describeSavings({ tests, lines, seconds }: Savings): string {
  const parts = [counted(tests, "test"), counted(lines, "line")];
  return seconds >= 0.05 ? `${parts.join(", ")} and ${seconds.toFixed(1)} s` : parts.join(" and ");
}

function savingsOf(edits: readonly Proposal[]): Savings {
  const deletions = edits.filter(({ findings }) => findings[0].action === "delete");
  const lines = sumOf(edits, ({ findings }) => {
    const [{ action, newCode }] = findings;
    const added = action === "delete" ? 0 : (newCode?.code.trimEnd().split("\n").length ?? 0);
    return sumOf(findings, ({ startLine, endLine }) => endLine - startLine + 1) - added;
  });
  return {
    edits: edits.length,
    tests: deletions.length + sumOf(edits, ({ findings }) => findings.length - 1),
    lines: Math.max(0, lines),
    // A merged test still runs every row, so only deletions save time.
    seconds: sumOf(deletions, ({ findings }) => findings[0].seconds ?? 0),
  };
}

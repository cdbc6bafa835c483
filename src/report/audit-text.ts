import type { AuditReport } from "../domain/audit-report.ts";
import { counted, dollars } from "../domain/figures.ts";
import { oneLine } from "../domain/one-line.ts";
import {
  describeSavings,
  type Proposal,
  proposesChange,
  type Totals,
  totalsOf,
} from "./audit-proposals.ts";

const MOST_LISTED = 20;

/** The terminal summary. `htmlPath` is where the full report is. */
export function auditText(
  report: AuditReport,
  proposals: readonly Proposal[],
  htmlPath: string,
): string {
  const totals = totalsOf(report, proposals);
  const notices = report.notices.map(({ path, reason }) => `notice: ${path}: ${reason}`);
  const unaudited = report.files.flatMap(({ path, unaudited }) =>
    unaudited === undefined ? [] : `unaudited: ${path}: ${unaudited}`,
  );
  return [
    firstOf(proposals.filter(proposesChange), "finding", proposalLines),
    firstOf(notices, "notice", (line) => [oneLine(line)]),
    firstOf(unaudited, "unaudited file", (line) => [oneLine(line)]),
    [...summaryLines(report, totals), `Report: ${htmlPath}`].map(oneLine),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** Whole sentences, which the Markdown report repeats. */
export function summaryLines(
  { model, usage, problems = [] }: AuditReport,
  totals: Totals,
): string[] {
  const { all, plain, advice, refused, unauditedFiles } = totals;
  const means = model === null ? "with no model" : `with ${model} for ${dollars(usage.cost)}`;
  const rest = all.edits - plain.edits;
  return [
    ...problems.map((problem) => `Incomplete: ${problem}`),
    `Audited ${counted(totals.tests, "test")} in ${counted(totals.files, "file")} ${means}.`,
    unauditedFiles > 0 && `Left unaudited, in whole or part: ${counted(unauditedFiles, "file")}.`,
    all.edits + refused === 0 && "No edit is proposed.",
    plain.edits > 0 &&
      `\`tests-diet apply\` makes ${counted(plain.edits, "edit")}, which saves ${describeSavings(plain)}.`,
    rest > 0 &&
      `Left to you: ${counted(rest, "edit")}. \`tests-diet apply ID\` makes one, and \`--all\` saves ${describeSavings(all)} in all.`,
    refused > 0 && `Cannot be applied: ${counted(refused, "edit")}.`,
    advice > 0 && `Advice with no edit: ${counted(advice, "finding")}.`,
  ].filter((line) => line !== false);
}

function proposalLines({ findings, applied, refusal }: Proposal): string[] {
  const [{ action, grade, category, reason }] = findings;
  const label = applied === "never" ? "advice" : grade;
  return [
    ...findings.map(({ id, test }) => `${id}  ${action.padEnd(7)} ${label.padEnd(8)} ${test}`),
    // A line that starts with a user's text could be taken for a workflow command.
    `  - ${category}: ${reason}`,
    ...(refusal ? [`  - cannot be applied: ${refusal}`] : []),
  ].map((line) => line.replace(/\S.*/s, oneLine));
}

function firstOf<T>(items: readonly T[], noun: string, linesOf: (item: T) => string[]): string[] {
  const lines = items.slice(0, MOST_LISTED).flatMap(linesOf);
  const more = items.length - MOST_LISTED;
  return more > 0 ? [...lines, `... and ${counted(more, `more ${noun}`)}, in the report`] : lines;
}

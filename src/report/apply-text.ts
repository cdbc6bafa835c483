import { groupBy } from "../domain/collections.ts";
import type { ApplyResult, Refusal } from "../domain/edit-plan.ts";
import { counted } from "../domain/figures.ts";
import type { Finding } from "../domain/finding.ts";

const DONE = { delete: "deleted", merge: "merged", rewrite: "rewritten" } as const;

/** One line for each file that was edited, then the totals. */
export function appliedLines({ applied, edits }: ApplyResult, dryRun: boolean): string[] {
  if (applied.length === 0) return ["Nothing was edited."];
  const byPath = groupBy(applied, ({ path }) => path);
  const files = edits.map(
    ({ path, removesFile }) =>
      `${path}: ${tally(byPath.get(path) ?? [])}${removesFile ? "; the file goes too" : ""}`,
  );
  const scope = `${counted(applied.length, "test")} in ${counted(edits.length, "file")}`;
  const total = dryRun
    ? `Would edit ${scope}. Nothing was changed or run.`
    : `Edited ${scope}: ${tally(applied)}.`;
  return [...files, total];
}

export function refusedLines({ skipped, rolledBack, notes }: ApplyResult): string[] {
  const isDone = ({ finding, reason }: Refusal) =>
    `${finding.path}::${reason}` === `${finding.test} is gone`;
  const line = (label: string) => (refusals: readonly Refusal[]) => {
    const [{ finding, reason }] = refusals as [Refusal];
    return `${label} ${finding.id} in ${finding.path}: ${reason}.`;
  };
  // The members of a merge share one reason.
  const distinct = (refusals: readonly Refusal[]) => [
    ...groupBy(refusals, ({ finding }) => finding.mergeGroup ?? finding).values(),
  ];
  const open = distinct(skipped).filter((group) => !group.some(isDone));
  const done = skipped.length - open.flat().length;
  return [
    ...open.map(line("Skipped")),
    ...(done > 0 ? [`Skipped ${counted(done, "finding")} about tests that are already gone.`] : []),
    ...distinct(rolledBack).map(line("Rolled back")),
    ...notes,
  ];
}

function tally(findings: readonly Finding[]): string {
  const byAction = groupBy(findings, ({ action }) => action);
  return Object.entries(DONE)
    .flatMap(([action, done]) => {
      const count = byAction.get(action as keyof typeof DONE)?.length;
      return count ? [`${count} ${done}`] : [];
    })
    .join(", ");
}

import { groupBy } from "../domain/collections.ts";
import type { EditStep } from "../domain/edit-plan.ts";
import { type ProjectPath, pathOf, type TestId, testOf } from "../domain/ids.ts";
import { memoizeWeakly } from "../domain/memo.ts";
import type { Failure, PytestRun, TestResult } from "../domain/test-run.ts";
import { keepsEveryCheck } from "./admit.ts";

/** Something that went wrong. With no `step`, the run does not say which edit caused it. */
export type Damage = { reason: string; step?: EditStep; path?: ProjectPath };

// By function, not by row: parameter ids may differ from one run to the next.
const resultsByTest = memoizeWeakly((run: PytestRun) =>
  groupBy(run.results, ({ id }) => testOf(id)),
);

/** Whether every test that pytest collected has a result. */
export function ranToItsEnd(run: PytestRun): boolean {
  // With no failure, a problem is a plugin's own verdict, such as a coverage threshold.
  const hasFailure = run.collectionErrors.length > 0 || run.results.some(isFailed);
  return run.verdict === "passed" || (run.verdict === "failed" && !(run.problem && hasFailure));
}

/** Why the run before the edits gives no ground for this one. Completes a sentence on its test. */
export function whyUnverifiable(step: EditStep, before: PytestRun): string | undefined {
  const paths = step.originals.map(pathOf);
  const broken = before.collectionErrors.find(({ path }) => paths.includes(pathOf(path)));
  if (broken) return `cannot be checked, as pytest fails to collect ${broken.path}`;
  const passes = (tests: readonly TestId[]) => rowsOf(before, tests).some(isPassed);
  const idle = passes(step.originals) ? step.guards.find((guard) => !passes(guard)) : undefined;
  return idle && `relies on ${idle[0] ?? "a hidden test"}, which does not pass here`;
}

export function findDamage(
  steps: readonly EditStep[],
  before: PytestRun,
  after: PytestRun,
): Damage[] {
  const wasBroken = new Set(before.collectionErrors.map(({ path }) => path));
  const broken = after.collectionErrors.find(({ path }) => !wasBroken.has(path));
  if (broken) {
    const reason = `pytest could no longer collect ${broken.path}: ${headline(broken.failure)}`;
    return [{ reason, path: pathOf(broken.path) }];
  }
  if (!ranToItsEnd(after) || (after.problem && before.verdict === "passed"))
    return [{ reason: `the run failed: ${after.problem?.split("\n")[0]}` }];

  const named = new Set(steps.flatMap((step) => [...step.originals, ...step.replacements]));
  const tests = new Set([...resultsByTest(before).keys(), ...resultsByTest(after).keys()]);
  const others = [...tests].flatMap((test) => {
    const [was, is] = [rowsOf(before, [test]), rowsOf(after, [test])];
    if (named.has(test) || tally(was) === tally(is)) return [];
    return [
      {
        reason: `${test} went from ${tally(was)} to ${tally(is)}${causeOf(is)}`,
        path: pathOf(test),
      },
    ];
  });
  const own = steps.flatMap((step) => {
    const reason = shortfallOf(step, before, after);
    return reason ? [{ reason, step }] : [];
  });
  return [...own, ...others];
}

function shortfallOf(step: EditStep, before: PytestRun, after: PytestRun): string | undefined {
  const { originals, replacements, findings } = step;
  const lingering = originals.find(
    (test) => !replacements.includes(test) && rowsOf(after, [test])[0],
  );
  if (lingering) return `pytest still collected ${lingering}`;
  if (replacements.length === 0) return undefined;

  const [was, is] = [rowsOf(before, originals), rowsOf(after, replacements)];
  const change = `the rows went from ${tally(was)} to ${tally(is)}${causeOf(is)}`;
  if (keepsEveryCheck(findings[0])) return tally(was) === tally(is) ? undefined : change;
  if (is.some(isFailed)) return `the new code failed${causeOf(is)}`;
  if (!is.some(isPassed)) return "the new code did not run here";
  const losesRows =
    is.length < was.length || is.filter(isPassed).length < was.filter(isPassed).length;
  return findings[0].action === "merge" && losesRows ? change : undefined;
}

function rowsOf(run: PytestRun, tests: readonly TestId[]): TestResult[] {
  return [...new Set(tests)].flatMap((test) => resultsByTest(run).get(test) ?? []);
}

function tally(rows: readonly TestResult[]): string {
  const counts = [...groupBy(rows, ({ outcome }) => outcome)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([outcome, { length }]) => `${length} ${outcome}`);
  return counts.join(" and ") || "none collected";
}

function causeOf(rows: readonly TestResult[]): string {
  const failure = rows.find(isFailed)?.failure;
  return failure ? ` (${headline(failure)})` : "";
}

function headline({ message }: Failure): string {
  return message.split("\n")[0]?.slice(0, 200) ?? "";
}

function isPassed({ outcome }: TestResult): boolean {
  return outcome === "passed";
}

function isFailed({ outcome }: TestResult): boolean {
  return outcome === "failed";
}

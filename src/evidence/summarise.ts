import { sumOf } from "../domain/collections.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import type { MeasuredMutant, MeasuredTest, Measurements } from "../domain/measurements.ts";
import { faultOf, type Mutant } from "./mutants/mutant.ts";
import { type Planner, placesOf, REQUIRED_MUTANTS } from "./plan.ts";
import type { Sources } from "./sources.ts";
import type { Lines, Suite } from "./suite.ts";
import { isReliable, type Ledger, testsWith } from "./trials/ledger.ts";

/** For each line, this many other tests that run it are listed, since some may be edited too. */
const SPARE_RUNNERS = 3;

export type Knowledge = { suite: Suite; sources: Sources; planner: Planner; ledger: Ledger };

/** The ledger as plain data, cut down to what bears on the tests that were asked about. */
export function summarise(
  { suite, sources, planner, ledger }: Knowledge,
  asked: readonly TestId[],
): Measurements {
  const audited = new Set(asked.filter((test) => suite.tests.has(test)));
  const ownFiles = new Set([...audited].map(pathOf));
  const listed = new Set([...suite.tests.keys()].filter((test) => ownFiles.has(pathOf(test))));
  const positions = new Map<Mutant, number>();

  function sampleOf(test: TestId): MeasuredTest["sample"] {
    if (!audited.has(test) || !ledger.conduct.get(test)?.alone?.whole) return undefined;
    const plan = planner
      .planFor(test)
      .map((mutant, rank) => ({ mutant, rank, state: stateOf(mutant, test) }))
      .filter(({ state }) => state !== "unapplied");
    const settled = plan.filter(({ state }) => state === "settled");
    for (const { mutant } of settled)
      positions.set(mutant, positions.get(mutant) ?? positions.size);
    return {
      planned: plan.length,
      missing: plan.filter(({ rank, state }) => rank < REQUIRED_MUTANTS && state === "open").length,
      mutants: settled.flatMap(({ mutant }) => positions.get(mutant) ?? []),
    };
  }

  function stateOf({ id }: Mutant, test: TestId): "settled" | "open" | "unapplied" {
    const verdict = ledger.verdicts.get(id)?.get(test);
    if (verdict !== undefined && verdict !== "passed") {
      return verdict === "unapplied" ? verdict : "settled";
    }
    if (testsWith(ledger, id, "unapplied").length > 0) return "unapplied";
    return testsWith(ledger, id, "killed").some((other) => !audited.has(other))
      ? "settled"
      : "open";
  }

  function describeMutant(mutant: Mutant): MeasuredMutant {
    const { id } = mutant;
    // Only a test's own verdict, reached alone, can clear it of a mutant.
    const passed = testsWith(ledger, id, "passed").filter((test) => !audited.has(test));
    return {
      fault: faultOf(mutant),
      vetoOnly: mutant.binding?.kind === "constant",
      killedBy: testsWith(ledger, id, "killed"),
      survivedBy: [...testsWith(ledger, id, "survived"), ...passed.filter((t) => listed.has(t))],
      unclearFor: testsWith(ledger, id, "unclear"),
      exhausted: planner.isExhausted(mutant),
    };
  }

  function describeTest(id: TestId): MeasuredTest {
    const rows = suite.tests.get(id) ?? [];
    const outcomes = new Set(rows.map(({ outcome }) => outcome));
    const lines = planner.linesOf(id);
    const sample = samples.get(id);
    const isOpaque = (path: string) => !sources.isTestCode(path) && !sources.file(path);
    return {
      id,
      outcome: (["failed", "passed"] as const).find((worst) => outcomes.has(worst)) ?? "skipped",
      seconds: sumOf(rows, ({ seconds }) => seconds),
      partlySeen:
        outcomes.has("skipped") ||
        rows.some(({ reachesOutside }) => reachesOutside) ||
        (sample !== undefined &&
          ([...lines.keys()].some(isOpaque) || hasUnrunCheck(sources, lines, id))),
      lines: Object.fromEntries([...lines].map(([path, numbers]) => [path, [...numbers]])),
      unreliable: ledger.conduct.get(id)?.unreliable?.why,
      sample,
    };
  }

  const samples = new Map([...audited].map((test) => [test, sampleOf(test)]));
  const mutants = [...positions.keys()].map(describeMutant);
  for (const test of mutants.flatMap(({ killedBy, unclearFor }) => [...killedBy, ...unclearFor])) {
    if (suite.tests.has(test)) listed.add(test);
  }
  const sampled = [...samples].flatMap(([test, sample]) => (sample ? [test] : []));
  for (const runners of runnerSets(suite, sampled.map(planner.linesOf))) {
    const others = runners.filter((test) => !audited.has(test) && isReliable(ledger, test));
    const wanted = SPARE_RUNNERS - others.filter((test) => listed.has(test)).length;
    const unlisted = [...others, ...runners].filter((test) => !listed.has(test));
    for (const test of unlisted.slice(0, Math.max(0, wanted))) listed.add(test);
  }

  const tests = [...listed].map(describeTest);
  const paths = new Set(tests.flatMap(({ lines }) => Object.keys(lines)));
  return { version: 1, tests, mutants, testCode: [...paths].filter(sources.isTestCode) };
}

/** A check on a branch for another platform or version protects something that no trial here sees. */
function hasUnrunCheck(sources: Sources, lines: Lines, test: TestId): boolean {
  const own = new Set(lines.get(pathOf(test)));
  const file = sources.file(pathOf(test));
  return [...own].some((line) => file?.checksAround(line).some((check) => !own.has(check)));
}

/** For each of these statements, all the tests that run it. */
function runnerSets(suite: Suite, lines: readonly Lines[]): TestId[][] {
  const places = lines.flatMap(placesOf);
  const distinct = new Set(places.map(({ path, line }) => suite.runnersOf(path, line)));
  return [...distinct].map((runners) => [...runners.keys()]);
}

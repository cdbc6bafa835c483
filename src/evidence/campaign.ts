import pMap from "p-map";
import { sumOf } from "../domain/collections.ts";
import { type NodeId, pathOf, type TestId } from "../domain/ids.ts";
import type { Mutant } from "./mutants/mutant.ts";
import { type Planner, REQUIRED_MUTANTS } from "./plan.ts";
import type { Suite } from "./suite.ts";
import { conductOf, isReliable, type Ledger, testsWith } from "./trials/ledger.ts";
import type { Referee } from "./trials/referee.ts";
import type { Server } from "./trials/server.ts";
import { createWitnessFinder } from "./witnesses.ts";

/** Every test gets this many mutants before any gets its full sample, if the time allows. */
const FIRST_LOOK = 10;
const FIRST_LOOK_SHARE = 0.3;
/** After this many trials of its own, a test is spared the mutants that a witness already kills. */
const OWN_TRIALS = 30;
/** A row may read what an earlier row cached, so a test runs whole unless it has more than this. */
const MOST_ROWS = 50;
const SEARCH_SHARE = 0.05;
const SLOW_TEST_SECONDS = 0.1;

/** The things that trials are run with. */
type Bench = {
  suite: Suite;
  planner: Planner;
  ledger: Ledger;
  referee: Referee;
  /** Trials at once. */
  lanes: number;
  /** Asking starts pytest. */
  server(): Promise<Server>;
};

export type Goal = {
  tests: readonly TestId[];
  seconds: number;
  /** For a test that is called a duplicate, the test that is said to cover it. */
  claims?: ReadonlyMap<TestId, TestId>;
  /** False to learn only what the tests themselves kill. */
  findsWitnesses: boolean;
};

/** Tries mutants on the tests, the most telling first, until all are settled or the trials end. */
export async function runCampaign(bench: Bench, goal: Goal): Promise<void> {
  const { suite, planner, ledger, referee } = bench;
  const started = performance.now();
  const secondsOf = (test: TestId) => sumOf(suite.passingRows(test), suite.secondsOf);
  const witnesses = createWitnessFinder({
    referee,
    ledger,
    audited: new Set(goal.tests),
    secondsOf: suite.secondsOf,
    secondsPerSearch: goal.seconds * SEARCH_SHARE,
  });
  const tallies = new Map(
    goal.tests.map((test) => [test, { trials: 0, kills: 0, isIndispensable: false }]),
  );
  const searches = new Map<Mutant, Promise<void>>();

  async function canRun(rows: readonly NodeId[]): Promise<boolean> {
    const { collected } = await bench.server();
    return rows.every((row) => collected.has(row));
  }

  async function prepare(test: TestId): Promise<void> {
    const conduct = conductOf(ledger, test);
    if (conduct.alone?.whole || conduct.unreliable) return;
    const rows = suite.passingRows(test);
    if (secondsOf(test) > goal.seconds / 4) {
      conduct.unreliable = { why: "it is too slow for the time budget", lasting: false };
    } else if (await canRun(rows)) {
      await referee.baseline(rows);
    } else if ((await bench.server()).files.has(pathOf(test))) {
      conduct.unreliable = {
        why: "some of its rows are deselected or change their ids",
        lasting: false,
      };
    }
  }

  async function tryAlone(test: TestId, mutant: Mutant): Promise<void> {
    const known = ledger.verdicts.get(mutant.id)?.get(test);
    if ((known !== undefined && known !== "passed") || !isReliable(ledger, test)) return;
    const all = suite.passingRows(test);
    const rows = all.length <= MOST_ROWS ? all : (planner.runnersOf(mutant).get(test) ?? all);
    if (rows.length > 0 && (await canRun(rows))) await referee.tryAlone(mutant, rows);
  }

  async function findWitness(mutant: Mutant, near: TestId): Promise<void> {
    if (witnesses.isVouchedFor(mutant)) return;
    const tried = ledger.verdicts.get(mutant.id);
    const runners = [...planner.runnersOf(mutant)];
    if (runners.every(([test]) => tried?.has(test))) return;
    const { collected } = await bench.server();
    const runnable = runners.filter(([, rows]) => rows.every((row) => collected.has(row)));
    await witnesses.search(mutant, new Map(runnable), near);
  }

  async function settle({ test, mutant }: { test: TestId; mutant: Mutant }): Promise<void> {
    const tally = tallies.get(test);
    if (!tally || testsWith(ledger, mutant.id, "unapplied").length > 0) return;
    const claimed = goal.claims?.get(test);
    const isSpared = tally.trials >= OWN_TRIALS && tally.kills > 0 && claimed === undefined;
    if (goal.findsWitnesses && isSpared && witnesses.isVouchedFor(mutant)) return;

    await tryAlone(test, mutant);
    const verdict = ledger.verdicts.get(mutant.id)?.get(test);
    tally.trials += 1;
    if (verdict === "killed" && !mutant.binding) tally.kills += 1;
    if (!goal.findsWitnesses || (verdict !== "killed" && verdict !== "unclear")) return;
    if (claimed !== undefined) await tryAlone(claimed, mutant);
    const search = (searches.get(mutant) ?? Promise.resolve()).then(() =>
      findWitness(mutant, test),
    );
    searches.set(mutant, search);
    await search;
    tally.isIndispensable ||=
      verdict === "killed" &&
      testsWith(ledger, mutant.id, "killed").length === 1 &&
      planner.isExhausted(mutant);
  }

  const runnable = goal.tests.filter((test) => suite.passingRows(test).length > 0);
  const isSlow = (test: TestId) => Number(secondsOf(test) > SLOW_TEST_SECONDS);
  const ordered = runnable.toSorted((a, b) => isSlow(a) - isSlow(b));

  async function* work() {
    const reached = new Map<TestId, number>();
    async function* upTo(test: TestId, count: number) {
      await prepare(test);
      if (!conductOf(ledger, test).alone?.whole) return;
      for (const mutant of planner.planFor(test).slice(reached.get(test) ?? 0, count)) {
        const { trials = 0, isIndispensable } = tallies.get(test) ?? {};
        // No further mutant can change the grade of a test that alone catches a fault.
        if (!isReliable(ledger, test) || (isIndispensable && trials >= OWN_TRIALS)) break;
        yield { test, mutant };
      }
      reached.set(test, count);
    }
    for (const test of ordered) {
      if (performance.now() - started > goal.seconds * 1000 * FIRST_LOOK_SHARE) break;
      yield* upTo(test, FIRST_LOOK);
    }
    for (const test of ordered) yield* upTo(test, REQUIRED_MUTANTS);
    if (!goal.findsWitnesses) return;
    for (const test of ordered) yield* upTo(test, Number.POSITIVE_INFINITY);
  }

  await pMap(work(), settle, { concurrency: bench.lanes });
}

import pMap from "p-map";
import { groupBy, sumOf } from "../domain/collections.ts";
import type { Fault } from "../domain/finding.ts";
import { type TestId, testOf } from "../domain/ids.ts";
import { faultOf, type Mutant } from "./mutants/mutant.ts";
import type { Knowledge } from "./summarise.ts";
import { emptyLedger, isReliable, testsWith } from "./trials/ledger.ts";
import { createReferee } from "./trials/referee.ts";
import type { Server } from "./trials/server.ts";

/** Tests that an edit took out, and those that it put in their place. */
export type Swap = { originals: readonly TestId[]; replacements: readonly TestId[] };

/** `lost` are faults that the originals caught and the replacements let through. */
export type KillCheck = { checked: number; lost: Fault[]; problem?: string };

/** Tries the replacements on what the originals killed. `results` may be read if `run` is cut short. */
export function startComparison(before: Knowledge, swaps: readonly Swap[]) {
  const ledger = emptyLedger();
  const duties = swaps.map((swap) => ({ ...swap, mutants: killsOf(before, swap.originals) }));
  const seconds = new Map(
    swaps.flatMap(({ originals, replacements }) => {
      const rows = originals.flatMap(before.suite.passingRows);
      const total = sumOf(rows, before.suite.secondsOf);
      return replacements.map((test) => [test, total] as const);
    }),
  );
  const isKilled = ({ id }: Mutant, tests: readonly TestId[]) =>
    testsWith(ledger, id, "killed").some((test) => tests.includes(test));

  async function run(server: () => Promise<Server>, lanes: number): Promise<void> {
    const referee = createReferee(server, ledger, (row) => seconds.get(testOf(row)) ?? 0);
    const owed = duties.filter(({ mutants }) => mutants.length > 0);
    if (owed.length === 0) return;
    const rows = groupBy((await server()).collected, testOf);
    const trials = owed.flatMap(({ mutants, replacements }) =>
      mutants.map((mutant) => ({ mutant, replacements })),
    );
    await pMap(
      trials,
      async ({ mutant, replacements }) => {
        for (const test of replacements) {
          const own = rows.get(test);
          if (!own || !isReliable(ledger, test) || isKilled(mutant, replacements)) continue;
          await referee.tryAlone(mutant, own);
        }
      },
      { concurrency: lanes },
    );
  }

  function results(ending: string | undefined): KillCheck[] {
    return duties.map(({ mutants, replacements }) => {
      const kept = mutants.filter((mutant) => isKilled(mutant, replacements));
      const lost = mutants.filter(({ id }) => {
        const survivors = testsWith(ledger, id, "survived");
        return replacements.every((test) => survivors.includes(test));
      });
      const checked = kept.length + lost.length;
      const [unreliable] = replacements.flatMap(
        (test) => ledger.conduct.get(test)?.unreliable ?? [],
      );
      const cause =
        unreliable?.why ?? ending ?? "the new test gave no clear verdict on some mutants";
      return {
        checked,
        lost: lost.map(faultOf),
        problem: checked < mutants.length ? cause : undefined,
      };
    });
  }

  return { run, results };
}

function killsOf({ ledger, planner }: Knowledge, tests: readonly TestId[]): Mutant[] {
  const killed = tests
    .filter((test) => isReliable(ledger, test) && ledger.conduct.get(test)?.alone?.whole)
    .flatMap((test) =>
      planner.planFor(test).filter(({ id }) => ledger.verdicts.get(id)?.get(test) === "killed"),
    );
  return [...new Set(killed)];
}

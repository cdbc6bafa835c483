import { type NodeId, pathOf, type TestId } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import type { Mutant } from "./mutants/mutant.ts";
import { isReliable, type Ledger, testsWith } from "./trials/ledger.ts";
import type { Referee } from "./trials/referee.ts";

/** Any of the tests under audit may go, so one of them is not enough to vouch for a mutant. */
const AUDITED_KILLERS_WANTED = 3;

export type WitnessOptions = {
  referee: Referee;
  ledger: Ledger;
  audited: ReadonlySet<TestId>;
  secondsOf(row: NodeId): number;
  /** The most recorded test time that one search may take. */
  secondsPerSearch: number;
};

/** Looks for another test that kills a mutant, trying the likeliest and cheapest first. */
export type WitnessFinder = {
  /** Whether a test that is not under audit kills it. */
  isVouchedFor(mutant: Mutant): boolean;
  search(
    mutant: Mutant,
    runners: ReadonlyMap<TestId, readonly NodeId[]>,
    near?: TestId,
  ): Promise<void>;
};

export function createWitnessFinder(options: WitnessOptions): WitnessFinder {
  const { referee, ledger, audited, secondsOf, secondsPerSearch } = options;
  /** The tests that killed a mutant of each function: they are likely to kill the next one too. */
  const provenOn = memoize((_: Mutant["unit"]) => new Set<TestId>());
  /** Each witness is held in place for good, so a test should come to rely on few. */
  const reliedOn = memoize((_: TestId | undefined) => new Set<TestId>());
  const isVouchedFor = ({ id }: Mutant) =>
    testsWith(ledger, id, "killed").some((test) => !audited.has(test));

  function isEnough(mutant: Mutant): boolean {
    const killers = testsWith(ledger, mutant.id, "killed").length;
    // A mutant that hangs one test mostly hangs all, and each costs its whole time limit.
    const unclear = testsWith(ledger, mutant.id, "unclear").length;
    return (
      isVouchedFor(mutant) ||
      killers >= AUDITED_KILLERS_WANTED ||
      unclear >= 2 ||
      testsWith(ledger, mutant.id, "unapplied").length > 0
    );
  }

  async function search(
    mutant: Mutant,
    runners: ReadonlyMap<TestId, readonly NodeId[]>,
    near?: TestId,
  ): Promise<void> {
    if (isEnough(mutant)) return;
    const [proven, familiar] = [provenOn(mutant.unit), reliedOn(near)];
    const tried = ledger.verdicts.get(mutant.id);
    const candidates = [...runners]
      .filter(([test]) => isReliable(ledger, test))
      .map(([test, rows]) => ({
        test,
        rows,
        seconds: rows.reduce((sum, row) => sum + secondsOf(row), 0),
        tier:
          8 * Number(audited.has(test)) +
          4 * Number(!proven.has(test)) +
          2 * Number(!familiar.has(test)) +
          Number(near === undefined || pathOf(test) !== pathOf(near)),
      }))
      .sort((a, b) => a.tier - b.tier || a.seconds - b.seconds);

    let spent = 0;
    const affordable = candidates.filter(({ seconds }) => {
      if (spent + seconds > secondsPerSearch) return false;
      spent += seconds;
      return true;
    });
    const rows = affordable.flatMap(({ test, rows }) => (tried?.has(test) ? [] : rows));
    await referee.search(mutant, rows, () => isEnough(mutant));
    for (const test of testsWith(ledger, mutant.id, "killed")) {
      proven.add(test);
      familiar.add(test);
    }
  }

  return { isVouchedFor, search };
}

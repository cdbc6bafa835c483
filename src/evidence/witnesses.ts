import { sumOf } from "../domain/collections.ts";
import { type NodeId, pathOf, type TestId } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import type { Mutant } from "./mutants/mutant.ts";
import { isReliable, type Ledger, testsWith, type Verdict } from "./trials/ledger.ts";
import type { Referee } from "./trials/referee.ts";

/** Any of the tests under audit may go, so one of them is not enough to vouch for a mutant. */
const AUDITED_KILLERS_WANTED = 3;
/** A mutant that hangs one test mostly hangs all, and each costs its whole time limit. */
const MOST_UNCLEAR = 2;

type WitnessOptions = {
  referee: Referee;
  ledger: Ledger;
  audited: ReadonlySet<TestId>;
  secondsOf(row: NodeId): number;
  /** The most recorded test time that one search may take. */
  secondsPerSearch: number;
};

type Runners = ReadonlyMap<TestId, readonly NodeId[]>;

/** Looks for another test that kills a mutant, trying the likeliest and cheapest first. */
type WitnessFinder = {
  /** Whether a test that is not under audit kills it. */
  isVouchedFor(mutant: Mutant): boolean;
  /** `killer` is the audited test whose kill needs a witness. */
  search(mutant: Mutant, runners: Runners, killer?: TestId): Promise<void>;
};

export function createWitnessFinder(options: WitnessOptions): WitnessFinder {
  const { referee, ledger, audited, secondsOf, secondsPerSearch } = options;
  /** For each function, the line on which each test last killed a mutant. It may kill the next. */
  const provenOn = memoize((_: Mutant["unit"]) => new Map<TestId, number>());
  /** Each witness is held in place for good, so a test should come to rely on few. */
  const reliedOnBy = memoize((_: TestId | undefined) => new Set<TestId>());

  const count = ({ id }: Mutant, verdict: Verdict, isAudited: boolean) =>
    testsWith(ledger, id, verdict).filter((test) => audited.has(test) === isAudited).length;
  const isVouchedFor = (mutant: Mutant) => count(mutant, "killed", false) > 0;

  function candidates(mutant: Mutant, runners: Runners, killer?: TestId) {
    const [proven, reliedOn] = [provenOn(mutant.unit), reliedOnBy(killer)];
    const ranked = [...runners]
      .filter(([test]) => isReliable(ledger, test))
      .map(([test, rows]) => ({
        test,
        rows,
        seconds: sumOf(rows, secondsOf),
        promise:
          4 * Number(proven.has(test)) +
          4 * Number(proven.get(test) === mutant.file.lineAt(mutant.start)) +
          2 * Number(reliedOn.has(test)) +
          Number(pathOf(test) === pathOf(killer ?? "")),
      }))
      .sort((a, b) => b.promise - a.promise || a.seconds - b.seconds);
    let spent = 0;
    return ranked.filter(({ seconds }) => {
      if (spent + seconds > secondsPerSearch) return false;
      spent += seconds;
      return true;
    });
  }

  async function search(mutant: Mutant, runners: Runners, killer?: TestId): Promise<void> {
    const affordable = candidates(mutant, runners, killer);
    for (const isAudited of [false, true]) {
      const tried = ledger.verdicts.get(mutant.id);
      const rows = affordable.flatMap(({ test, rows }) =>
        audited.has(test) === isAudited && !tried?.has(test) ? rows : [],
      );
      const isEnough = () =>
        isVouchedFor(mutant) ||
        (isAudited && count(mutant, "killed", true) >= AUDITED_KILLERS_WANTED) ||
        count(mutant, "unclear", isAudited) >= MOST_UNCLEAR ||
        testsWith(ledger, mutant.id, "unapplied").length > 0;
      await referee.search(mutant, rows, isEnough);
    }
    for (const test of testsWith(ledger, mutant.id, "killed")) {
      provenOn(mutant.unit).set(test, mutant.file.lineAt(mutant.start));
      reliedOnBy(killer).add(test);
    }
  }

  return { isVouchedFor, search };
}

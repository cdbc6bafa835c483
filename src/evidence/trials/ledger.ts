import type { ProjectPath, TestId } from "../../domain/ids.ts";

/**
 * What one test did with one mutant. "survived" was seen with the test alone; "passed" after other
 * tests, whose leftovers may have hidden the mutant. "unapplied" means the mutant never ran.
 */
export type Verdict = "killed" | "survived" | "passed" | "unclear" | "unapplied";

/** What a test does with no mutant. */
type Conduct = {
  /** The lines that it runs alone, with every cache cold. `whole` if all its rows ran. */
  alone?: { lines: Record<ProjectPath, number[]>; whole: boolean };
  /** Why its verdicts do not count. A `lasting` cause is remembered between runs. */
  unreliable?: { why: string; lasting: boolean };
};

/** Everything that trials have shown, in this run or an earlier one on the same content. */
export type Ledger = {
  conduct: Map<TestId, Conduct>;
  /** By the id of the mutant. */
  verdicts: Map<string, Map<TestId, Verdict>>;
};

export function emptyLedger(): Ledger {
  return { conduct: new Map(), verdicts: new Map() };
}

export function conductOf({ conduct }: Ledger, test: TestId): Conduct {
  const known = conduct.get(test) ?? {};
  conduct.set(test, known);
  return known;
}

export function verdictsOn({ verdicts }: Ledger, mutantId: string): Map<TestId, Verdict> {
  const known = verdicts.get(mutantId) ?? new Map();
  verdicts.set(mutantId, known);
  return known;
}

export function isReliable({ conduct }: Ledger, test: TestId): boolean {
  return conduct.get(test)?.unreliable === undefined;
}

/** The reliable tests with one of these verdicts on the mutant. */
export function testsWith(ledger: Ledger, mutantId: string, ...wanted: Verdict[]): TestId[] {
  return [...(ledger.verdicts.get(mutantId) ?? [])].flatMap(([test, verdict]) =>
    wanted.includes(verdict) && isReliable(ledger, test) ? [test] : [],
  );
}

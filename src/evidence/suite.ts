import { groupBy } from "../domain/collections.ts";
import type { CoveringTest, SuiteCoverage } from "../domain/coverage.ts";
import { type NodeId, type ProjectPath, type TestId, testOf } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";

export type Lines = ReadonlyMap<ProjectPath, readonly number[]>;

/** The recorded coverage by test function. A row is one of a function's parametrized runs. */
export type Suite = {
  tests: ReadonlyMap<TestId, readonly CoveringTest[]>;
  passingRows(test: TestId): NodeId[];
  secondsOf(row: NodeId): number;
  linesOf(test: TestId): Lines;
  /** The passing rows that run a statement, of tests that have no failing row. */
  runnersOf(path: ProjectPath, line: number): ReadonlyMap<TestId, readonly NodeId[]>;
};

export function indexSuite(coverage: SuiteCoverage): Suite {
  const tests = groupBy(coverage.tests, ({ id }) => testOf(id));
  const seconds = new Map(coverage.tests.map(({ id, seconds }) => [id, seconds]));
  const passingRows = memoize((test: TestId) => {
    const rows = tests.get(test) ?? [];
    if (rows.some(({ outcome }) => outcome === "failed")) return [];
    return rows.flatMap(({ id, outcome }) => (outcome === "passed" ? [id] : []));
  });
  const passing = new Set([...tests.keys()].flatMap(passingRows));
  const runners = memoize((path: ProjectPath) =>
    memoize((line: number) =>
      groupBy(
        coverage.testsRunning(path, line).filter((row) => passing.has(row)),
        testOf,
      ),
    ),
  );
  return {
    tests,
    passingRows,
    secondsOf: (row) => seconds.get(row) ?? 0,
    linesOf: memoize((test) =>
      joinLines((tests.get(test) ?? []).map(({ id }) => coverage.linesRunBy(id))),
    ),
    runnersOf: (path, line) => runners(path)(line),
  };
}

export function joinLines(parts: readonly Lines[]): Lines {
  const byPath = groupBy(
    parts.flatMap((part) => [...part]),
    ([path]) => path,
  );
  return new Map(
    [...byPath].map(([path, entries]) => [
      path,
      [...new Set(entries.flatMap(([, lines]) => lines))].sort((a, b) => a - b),
    ]),
  );
}

import { type NodeId, type ProjectPath, pathOf, testOf } from "../../domain/ids.ts";
import type { Decision, SelectedFile, SuiteSize } from "../../domain/selection.ts";
import type { TestMap } from "../../domain/test-map.ts";
import { decideAll } from "../decisions.ts";

type Steps = () => string[];

/** What the changes reach, each with its chain of reasons. */
export type Reach = {
  everything?: string[];
  units: ReadonlyMap<number, Steps>;
  /** Files of which every test runs. */
  whole: ReadonlyMap<ProjectPath, Steps>;
  /** Files that are collected, for their new tests and their errors. */
  collects: ReadonlyMap<ProjectPath, Steps>;
};

export type Tracing = {
  reach: Reach;
  /** The modules that the selected run must be seen to load. */
  expected: readonly ProjectPath[];
  /** The reach once these modules turned out not to load. */
  widen(unloaded: readonly ProjectPath[]): Reach;
  /** Where the recorded lines of a changed file now are. */
  movesIn(path: ProjectPath): ReadonlyMap<number, number[]> | undefined;
};

const NOTHING: Reach = { units: new Map(), whole: new Map(), collects: new Map() };
export const NO_CHANGE: Tracing = {
  reach: NOTHING,
  expected: [],
  widen: () => NOTHING,
  movesIn: () => undefined,
};

type Test = { index: number; id: NodeId; seconds: number; failed: boolean };

function testsByFile({ units, suiteFiles }: TestMap): Map<ProjectPath, Test[]> {
  const files = new Map<ProjectPath, Test[]>(suiteFiles.map((path) => [path, []]));
  for (const [index, { kind, name, seconds = 0, outcome }] of units.entries()) {
    if (kind !== "test") continue;
    const tests = files.get(pathOf(name)) ?? [];
    files.set(pathOf(name), tests);
    tests.push({ index, id: name, seconds, failed: outcome !== "passed" && outcome !== "skipped" });
  }
  return files;
}

/** Every recorded file, with all of its tests. */
export function recordedFiles(map: TestMap): SelectedFile[] {
  return [...testsByFile(map)].map(([path, tests]) => fileOf(path, tests, [], ""));
}

export function suiteSizeOf({ units, complete }: TestMap): SuiteSize | undefined {
  const tests = units.filter(({ kind }) => kind === "test");
  const seconds = tests.reduce((sum, test) => sum + (test.seconds ?? 0), 0);
  return complete ? { tests: tests.length, seconds } : undefined;
}

/** `idle` says why nothing runs, should nothing. */
export function decisionOf(
  map: TestMap,
  reach: Reach,
  isGone: (path: ProjectPath) => boolean,
  idle: string,
): Decision {
  if (reach.everything) return decideAll("map", reach.everything);
  const known = testsByFile(map);
  const owed = new Set(map.owed);
  const stepsToFile = (path: ProjectPath) =>
    reach.whole.get(path) ??
    (owed.has(path) ? () => [`${path} was due in an earlier run, and did not run`] : undefined);
  const stepsTo = ({ index, id, failed }: Test) =>
    reach.units.get(index) ??
    stepsToFile(pathOf(id)) ??
    (failed ? () => ["it failed when it last ran"] : undefined);

  const paths = new Set([
    ...known.keys(),
    ...reach.whole.keys(),
    ...reach.collects.keys(),
    ...owed,
  ]);
  const [first, ...rest] = [...paths].flatMap((path) => {
    const tests = known.get(path) ?? [];
    const running = tests.filter(stepsTo);
    const steps =
      (running[0] && stepsTo(running[0])) ?? stepsToFile(path) ?? reach.collects.get(path);
    if (!steps || isGone(path)) return [];
    return fileOf(
      path,
      running,
      tests.filter((test) => !stepsTo(test)),
      steps()[0] ?? "",
    );
  });

  return {
    basis: "map",
    selection: first ? { kind: "some", files: [first, ...rest] } : { kind: "none", reason: idle },
    explain(asked) {
      const path = pathOf(asked);
      const matches = ({ id }: Test) => id === asked || `${testOf(id)}::`.startsWith(`${asked}::`);
      const tests = known.get(path)?.filter(matches) ?? [];
      const isCollected = [first, ...rest].some((file) => file?.path === path);
      const unseen = () => [
        ...((stepsToFile(path) ?? reach.collects.get(path))?.() ?? []),
        "any test in that file that the map does not know runs",
      ];
      const steps =
        tests.length > 0 ? tests.map(stepsTo).find(Boolean) : isCollected ? unseen : undefined;
      if (steps) return { selected: true, steps: steps() };
      const why =
        tests.length > 0
          ? "it ran no changed statement, uses no changed name and touched no changed file"
          : `the map knows no such test, and nothing can have added one to ${path}`;
      return { selected: false, steps: [why] };
    },
  };
}

function fileOf(path: ProjectPath, running: Test[], spared: Test[], reason: string): SelectedFile {
  return {
    path,
    reason,
    spared: spared.map(({ id }) => id),
    tests: running.map(({ id, seconds }) => ({ id, seconds })),
  };
}

import { append } from "../../domain/collections.ts";
import { type ProjectPath, pathOf, testOf } from "../../domain/ids.ts";
import { type Subset, subsetOf, unitsOf } from "../../domain/line-groups.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import type { Call, LineGroup, TestMap, Unit } from "../../domain/test-map.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import type { LineRange } from "../compare/statements.ts";
import type { Versions } from "../map/sources.ts";
import { maskOfGroup, type UnitMask } from "./unit-masks.ts";
import { createWordSearch, vocabularyOf, type WordSearch } from "./word-search.ts";

/** A suite with fewer tests is quick to analyse to the end, whatever share of it is reached. */
export const FEW_TESTS = 200;

/** The analysis may take about two seconds, and a tenth of the time that all tests take. */
const LEAST_EFFORT = 150_000;
const EFFORT_PER_SECOND = 8000;

export type Site = { module: Module; node: Syntax };

/** A map, with the look-ups that the flow needs. Each index is built when it is first used. */
export type World = Versions & {
  map: TestMap;
  testCount: number;
  /** In places of the code that were looked at. Counted, not timed, so that every shard decides alike. */
  effort: { spent: number; worthwhile: number };
  /** In the recorded text. */
  search: WordSearch;
  /** The units that ran any of these lines; without lines, any line of the file. */
  unitsOn(path: ProjectPath, lines?: LineRange): Set<number>;
  /** The same, as a mask. */
  maskOn(path: ProjectPath, lines?: LineRange): UnitMask;
  /** Whether any of these units ran a line of the file. */
  wasRunBy(path: ProjectPath, units: Subset): boolean;
  /** The calls that were seen to enter a function at one of these lines. */
  callsInto(path: ProjectPath, lines: LineRange): Call[];
  /** The units for which one of `INDEXES` gives this key. */
  unitsBy(index: keyof typeof INDEXES, key: string | number): readonly number[];
  linesRunOnlyBy(units: ReadonlySet<number>): [ProjectPath, number[]][];
  /** The lines that a top-level statement's unit ran, by file. */
  linesRunAtImport(unit: number): ReadonlyMap<ProjectPath, number[]>;
};

const INDEXES = {
  uses: (unit) => unit.uses,
  loads: (unit) => unit.loads,
  holds: ({ holds, lends }) => (holds && lends ? [...holds, ...lends] : (holds ?? lends)),
  lends: (unit) => unit.lends,
  runs: (unit) => unit.runs,
  lists: (unit) => unit.lists,
  probes: (unit) => unit.probes,
  names: (unit) => unit.names,
  misses: (unit) => unit.misses,
  reads: (unit) => unit.reads?.map(({ path }) => path),
  fixture: (unit) => unit.fixtures,
  testsIn: (unit) => (unit.kind === "test" ? [pathOf(unit.name)] : undefined),
  statementsIn: (unit) => (unit.kind === "statement" ? [unit.name] : undefined),
  /** A test's class and function names. */
  testNamed: (unit) => (unit.kind === "test" ? testOf(unit.name).split("::").slice(1) : undefined),
} satisfies Record<string, (unit: Unit) => readonly (string | number)[] | undefined>;

export function openWorld(map: TestMap, versions: Versions): World {
  const groupsOf = memoize((path: ProjectPath) => map.sources.get(path)?.groups() ?? []);
  const byLine = memoize((path: ProjectPath) => {
    return new Map(
      groupsOf(path).flatMap((group) => group[0].map((line) => [line, group] as const)),
    );
  });
  const members = memoizeWeakly(unitsOf);
  const masks = memoizeWeakly(maskOfGroup);
  const callsOf = memoize((path: ProjectPath) => map.sources.get(path)?.calls() ?? []);

  const groupsOn = (path: ProjectPath, lines?: LineRange): LineGroup[] => {
    if (!lines) return groupsOf(path);
    const groups = new Set<LineGroup | undefined>();
    for (let line = lines[0]; line <= lines[1]; line++) groups.add(byLine(path).get(line));
    return [...groups].filter((group) => group !== undefined);
  };

  const index = memoize((name: keyof typeof INDEXES) => {
    const units = new Map<string | number, number[]>();
    const keysOf = INDEXES[name];
    map.units.forEach((unit, position) => {
      const keys = keysOf(unit);
      if (keys) for (const key of keys) append(units, key, position);
    });
    return units;
  });

  const ranAtImport = memoize(() => {
    const statements = subsetOf([...index("statementsIn").values()].flat());
    const ran = new Map<number, Map<ProjectPath, number[]>>();
    for (const path of map.sources.keys()) {
      for (const group of groupsOf(path)) {
        for (const unit of statements.within(group)) {
          const files = ran.get(unit) ?? new Map<ProjectPath, number[]>();
          ran.set(unit, files.set(path, [...(files.get(path) ?? []), ...group[0]]));
        }
      }
    }
    return ran;
  });

  const textOf = (path: ProjectPath) => versions.before.tree.read(path)?.text ?? "";
  const vocabularies = () =>
    new Map(
      [...map.sources].map(([path, { words }]) => [path, words() ?? vocabularyOf(textOf(path))]),
    );
  return {
    ...versions,
    map,
    testCount: map.units.filter(({ kind }) => kind === "test").length,
    effort: {
      spent: 0,
      worthwhile: map.units.reduce(
        (sum, { seconds = 0 }) => sum + seconds * EFFORT_PER_SECOND,
        LEAST_EFFORT,
      ),
    },
    search: createWordSearch(vocabularies, textOf),
    unitsOn(path, lines) {
      const units = new Set<number>();
      for (const group of groupsOn(path, lines)) for (const unit of members(group)) units.add(unit);
      return units;
    },
    maskOn: (path, lines) => groupsOn(path, lines).reduce((mask, group) => mask | masks(group), 0n),
    wasRunBy: (path, units) => groupsOf(path).some((group) => units.within(group).length > 0),
    callsInto: (path, [first, last]) =>
      callsOf(path).filter(([line]) => line >= first && line <= last),
    unitsBy: (name, key) => index(name).get(key) ?? [],
    linesRunOnlyBy: (units) =>
      [...map.sources.keys()].flatMap((path) => {
        const own = groupsOf(path).filter(
          (group) =>
            (group[1][1] ?? 0) <= units.size && unitsOf(group).every((unit) => units.has(unit)),
        );
        return own.map(([lines]): [ProjectPath, number[]] => [path, lines]);
      }),
    linesRunAtImport: (unit) => ranAtImport(undefined).get(unit) ?? new Map(),
  };
}

/** The tests of a file, or of all the files in a folder. */
export function testsUnder(world: World, path: ProjectPath): number[] {
  const files = world.map.suiteFiles.filter((file) => isUnder(path, file));
  return files.flatMap((file) => world.unitsBy("testsIn", file));
}

export function isUnder(folderOrFile: ProjectPath, path: ProjectPath): boolean {
  return /^(\.|(\.\.\/?)+)$/.test(folderOrFile) || `${path}/`.startsWith(`${folderOrFile}/`);
}

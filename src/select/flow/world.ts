import { type ProjectPath, pathOf, testOf } from "../../domain/ids.ts";
import { unitsOf } from "../../domain/line-groups.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import type { LineGroup, TestMap, Unit } from "../../domain/test-map.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import type { LineRange } from "../compare/statements.ts";
import type { Versions } from "../map/sources.ts";
import { createWordSearch, type WordHits } from "./word-search.ts";

export type Site = { module: Module; node: Syntax };

/** A map, with the look-ups that the flow needs. Each index is built when it is first used. */
export type World = Versions & {
  map: TestMap;
  /** In the recorded text. */
  search(word: string): WordHits[];
  /** The units that ran any of these lines; without lines, any line of the file. */
  unitsOn(path: ProjectPath, lines?: LineRange): Set<number>;
  /** The units for which one of `INDEXES` gives this key. */
  unitsBy(index: keyof typeof INDEXES, key: string | number): readonly number[];
  linesRunOnlyBy(units: ReadonlySet<number>): [ProjectPath, number[]][];
  /** The lines that a top-level statement's unit ran, by file. */
  linesRunAtImport(unit: number): ReadonlyMap<ProjectPath, number[]>;
};

const INDEXES = {
  uses: (unit) => unit.uses,
  loads: (unit) => unit.loads,
  holds: (unit) => unit.holds,
  runs: (unit) => unit.runs,
  lists: (unit) => unit.lists,
  probes: (unit) => unit.probes,
  misses: (unit) => unit.misses,
  reads: (unit) => unit.reads?.map(({ path }) => path),
  fixture: (unit) => unit.fixtures,
  testsIn: (unit) => (unit.kind === "test" ? [pathOf(unit.name)] : []),
  statementsIn: (unit) => (unit.kind === "statement" ? [unit.name] : []),
  /** A test's class and function names. */
  testNamed: (unit) => (unit.kind === "test" ? testOf(unit.name).split("::").slice(1) : []),
} satisfies Record<string, (unit: Unit) => readonly (string | number)[] | undefined>;

export function openWorld(map: TestMap, versions: Versions): World {
  const groupsOf = memoize((path: ProjectPath) => map.sources.get(path)?.groups() ?? []);
  const byLine = memoize((path: ProjectPath) => {
    return new Map(
      groupsOf(path).flatMap((group) => group[0].map((line) => [line, group] as const)),
    );
  });
  const members = memoizeWeakly(unitsOf);

  const index = memoize((name: keyof typeof INDEXES) => {
    const units = new Map<string | number, number[]>();
    for (const [position, unit] of map.units.entries()) {
      for (const key of INDEXES[name](unit) ?? []) append(units, key, position);
    }
    return units;
  });

  const ranAtImport = memoize(() => {
    const ran = new Map<number, Map<ProjectPath, number[]>>();
    for (const path of map.sources.keys()) {
      for (const group of groupsOf(path)) {
        for (const unit of unitsOf(group).filter((each) => map.units[each]?.kind === "statement")) {
          const files = ran.get(unit) ?? new Map<ProjectPath, number[]>();
          ran.set(unit, files.set(path, [...(files.get(path) ?? []), ...group[0]]));
        }
      }
    }
    return ran;
  });

  const texts = () =>
    new Map(
      [...map.sources.keys()].map((path) => [path, versions.before.tree.read(path)?.text ?? ""]),
    );
  return {
    ...versions,
    map,
    search: createWordSearch(texts),
    unitsOn(path, lines) {
      const groups = new Set<LineGroup | undefined>(lines ? [] : groupsOf(path));
      for (let line = lines?.[0] ?? 1; lines && line <= lines[1]; line++)
        groups.add(byLine(path).get(line));
      const units = new Set<number>();
      for (const group of groups) for (const unit of group ? members(group) : []) units.add(unit);
      return units;
    },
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

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

import { type ProjectPath, pathOf } from "../../domain/ids.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { type Change, deletedIn, type Selection } from "../../domain/selection.ts";
import type { Call, LineGroup, Recording, TestMap, Unit } from "../../domain/test-map.ts";
import type { TestResult } from "../../domain/test-run.ts";
import { combine, keyOf, type Part } from "./combine.ts";
import type { Tracing } from "./reach.ts";

/** A run that did all that an earlier map asked of it. */
export type Earlier = {
  map: TestMap;
  changes: readonly Change[];
  selection: Selection;
  movesIn: Tracing["movesIn"];
};

export type Content = Pick<TestMap, "units" | "suiteFiles" | "modules" | "outside"> & {
  /** The Python files that were loaded. */
  paths: ProjectPath[];
  groupsOf(path: ProjectPath): LineGroup[];
  callsOf(path: ProjectPath): Call[];
  firstFresh: number;
};

/** The new recording, and whatever of the earlier map it leaves standing. */
export function contentOf(recording: Recording, earlier?: Earlier): Content {
  const fresh: Part = {
    units: recording.units,
    groupsOf: (path) => recording.lines.get(path) ?? [],
    keeps: () => true,
  };
  const gone = deletedIn(earlier?.changes ?? []);
  const parts = earlier ? [remainderOf(earlier, recording, gone), fresh] : [fresh];
  const { units, lastStart, groupsOf } = combine(parts);
  const old = earlier?.map;
  const lasting = (paths: Iterable<ProjectPath>) =>
    [...new Set(paths)].filter((path) => path && !gone.has(path));
  const modules = [...(old?.modules ?? []), ...recording.modules].filter(
    ([, path]) => path && !gone.has(path),
  );
  return {
    units,
    groupsOf,
    callsOf(path) {
      const [known, seen] = [earlier ? movedCalls(earlier, path) : [], recording.calls.get(path)];
      return seen ? distinct([...known, ...seen]) : known;
    },
    firstFresh: lastStart,
    paths: lasting([...(old?.sources.keys() ?? []), ...recording.lines.keys()]),
    suiteFiles: lasting([...(old?.suiteFiles ?? []), ...recording.suiteFiles]),
    modules: distinct(modules),
    outside: [...new Set([...(old?.outside ?? []), ...recording.outside])],
  };
}

/** Where a recorded line now is. */
const moverOf = memoizeWeakly(({ changes, movesIn }: Earlier) => {
  const changed = new Set(changes.map(({ path }) => path));
  return {
    hasChanged: (path: ProjectPath) => changed.has(path),
    moved: (path: ProjectPath, line: number) =>
      changed.has(path) ? (movesIn(path)?.get(line) ?? []) : [line],
  };
});

function movedCalls(earlier: Earlier, path: ProjectPath): Call[] {
  const { hasChanged, moved } = moverOf(earlier);
  const calls = earlier.map.sources.get(path)?.calls() ?? [];
  if (!hasChanged(path) && !calls.some(([, caller]) => hasChanged(caller))) return calls;
  return calls.flatMap(([line, caller, callerLine]): Call[] => {
    const [[to], [from]] = [moved(path, line), moved(caller, callerLine)];
    return to && from ? [[to, caller, from]] : [];
  });
}

function distinct<Row extends unknown[]>(rows: readonly Row[]): Row[] {
  return [...new Map(rows.map((row) => [row.join(" "), row])).values()];
}

function remainderOf(earlier: Earlier, recording: Recording, gone: ReadonlySet<ProjectPath>): Part {
  const { map, selection } = earlier;
  const { hasChanged, moved } = moverOf(earlier);
  // A test that was due and left no record no longer exists.
  const due = selection.kind === "some" ? selection.files.flatMap(({ tests }) => tests) : [];
  const replaced = new Map<Unit["kind"], Set<string>>([
    ["test", new Set(due.map(({ id }) => id))],
    ["statement", new Set(recording.loaded)],
  ]);
  for (const { kind, name } of recording.units)
    replaced.set(kind, (replaced.get(kind) ?? new Set()).add(name));
  return {
    units: map.units.map((unit) =>
      unit.line && hasChanged(unit.name)
        ? { ...unit, line: moved(unit.name, unit.line)[0] ?? 0 }
        : unit,
    ),
    keeps: ({ kind, name }) =>
      !replaced.get(kind)?.has(name) && (gone.size === 0 || !gone.has(pathOf(name))),
    groupsOf(path) {
      const groups = map.sources.get(path)?.groups() ?? [];
      if (!hasChanged(path)) return groups;
      return groups.map(([lines, runs]) => [lines.flatMap((line) => moved(path, line)), runs]);
    },
  };
}

/** A run that was cut short teaches only this: which tests fail. */
export function withFailures(map: TestMap, results: readonly TestResult[]): TestMap | undefined {
  const failed = new Set(results.flatMap(({ id, outcome }) => (outcome === "failed" ? id : [])));
  const isNews = ({ kind, name, outcome }: Unit) =>
    kind === "test" && failed.has(name) && outcome !== "failed";
  if (!map.units.some(isNews)) return undefined;
  return {
    ...map,
    units: map.units.map((unit) => (isNews(unit) ? { ...unit, outcome: "failed" } : unit)),
  };
}

/** Undefined unless these are all the shards of one run, on one and the same tree. */
export function joinShards(maps: readonly TestMap[]): TestMap | undefined {
  const shards = [...new Map(maps.map((map) => [map.shard?.index, map])).values()];
  const [first] = shards;
  const identityOf = memoize(({ shard, invocation, environment }: TestMap) =>
    JSON.stringify([shard?.count, shard?.partition, invocation, environment]),
  );
  if (
    !first?.shard ||
    shards.length !== first.shard.count ||
    shards.some((map) => identityOf(map) !== identityOf(first))
  )
    return undefined;

  const freshOf = (map: TestMap) => map.units.slice(map.shard?.firstFresh);
  const replaced = new Set(shards.flatMap(freshOf).map(keyOf));
  // Every shard imports and collects much the same. One record of each such unit is enough.
  const owners = new Map<string, TestMap>();
  const parts = shards.map((map): Part => {
    const isFresh = (index: number) => index >= (map.shard?.firstFresh ?? 0);
    for (const key of freshOf(map).map(keyOf)) if (!owners.has(key)) owners.set(key, map);
    return {
      units: map.units,
      groupsOf: (path) => map.sources.get(path)?.groups() ?? [],
      keeps: (unit, index) =>
        isFresh(index)
          ? owners.get(keyOf(unit)) === map
          : map === first && !replaced.has(keyOf(unit)),
    };
  });
  const { units, groupsOf } = combine(parts);

  const hashes = new Map<ProjectPath, string>();
  const sources: TestMap["sources"] = new Map();
  for (const map of shards) {
    for (const [path, hash] of map.hashes)
      hashes.set(path, (hashes.get(path) ?? hash) === hash ? hash : "");
    for (const [path, { text, words }] of map.sources) {
      sources.set(path, {
        text: () => (hashes.get(path) ? text() : undefined),
        words: () => (hashes.get(path) ? words() : undefined),
        groups: () => groupsOf(path),
        calls: () => distinct(shards.flatMap(({ sources }) => sources.get(path)?.calls() ?? [])),
      });
    }
  }
  const union = (key: "suiteFiles" | "outside" | "untracked" | "owed") => [
    ...new Set(shards.flatMap((map) => map[key])),
  ];
  return {
    ...first,
    units,
    hashes,
    sources,
    shard: undefined,
    suiteFiles: union("suiteFiles"),
    outside: union("outside"),
    untracked: union("untracked"),
    owed: union("owed"),
    modules: distinct(shards.flatMap(({ modules }) => modules)),
  };
}

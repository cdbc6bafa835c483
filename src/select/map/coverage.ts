import type { CoveringTest, SuiteCoverage } from "../../domain/coverage.ts";
import { type ProjectPath, pathOf } from "../../domain/ids.ts";
import { unitsOf } from "../../domain/line-groups.ts";
import { memoize } from "../../domain/memo.ts";
import type { TestMap, Unit } from "../../domain/test-map.ts";
import type { Codebase } from "../../languages/python/codebase/codebase.ts";
import { headerLinesOf, nodeOnLine, placeOf } from "../compare/statements.ts";
import type { World } from "../flow/world.ts";

/** The map as the audit needs it: by test and by statement. */
export function coverageOf(world: World): SuiteCoverage {
  const { map, before } = world;
  const order = new Map(map.suiteFiles.map((path, position) => [path, position]));
  const rank = ({ name }: Unit) => order.get(pathOf(name)) ?? 0;
  const tests = [...map.units.entries()]
    .filter(([, { kind }]) => kind === "test")
    .sort(([, a], [, b]) => rank(a) - rank(b));
  const indexes = new Map(tests.map(([index, { name }]) => [name, index]));
  const withFixtures = (index: number) => [index, ...(map.units[index]?.uses ?? [])];
  const headerAt = memoize((path: ProjectPath) =>
    memoize((line: number) => headerOf(before, path, line)),
  );
  const ranBy = memoize(linesByUnit);

  return {
    tests: tests.map(([index, { name, outcome = "failed", seconds = 0 }]): CoveringTest => {
      const reachesOutside = withFixtures(index).some((each) => isOutgoing(map.units[each]));
      return { id: name, outcome, seconds, reachesOutside };
    }),
    linesRunBy(test) {
      const files = new Map<ProjectPath, Set<number>>();
      for (const [path, lines] of withFixtures(indexes.get(test) ?? -1).flatMap(
        (unit) => ranBy(map)[unit] ?? [],
      )) {
        const starts = files.get(path) ?? new Set();
        for (const line of lines) starts.add(headerAt(path)(line)[0]);
        files.set(path, starts);
      }
      return new Map([...files].map(([path, starts]) => [path, [...starts].sort((a, b) => a - b)]));
    },
    testsRunning(path, line) {
      const units = [...world.unitsOn(path, headerAt(path)(line))].flatMap((unit) => [
        unit,
        ...world.unitsBy("uses", unit),
      ]);
      return [...new Set(units)]
        .sort((a, b) => a - b)
        .flatMap((unit) => (map.units[unit]?.kind === "test" ? map.units[unit].name : []));
    },
  };
}

function headerOf(codebase: Codebase, path: ProjectPath, line: number): [number, number] {
  const module = codebase.module(path);
  const place = module && placeOf(nodeOnLine(module, line));
  if (!module || place?.in !== "function") return [line, line];
  const header = headerLinesOf(module, place.statement);
  return line >= header[0] && line <= header[1] ? header : [line, line];
}

function linesByUnit(map: TestMap): [ProjectPath, number[]][][] {
  const byUnit: [ProjectPath, number[]][][] = map.units.map(() => []);
  for (const [path, source] of map.sources) {
    for (const group of source.groups()) {
      const entry: [ProjectPath, number[]] = [path, group[0]];
      for (const unit of unitsOf(group)) byUnit[unit]?.push(entry);
    }
  }
  return byUnit;
}

function isOutgoing(unit: Unit | undefined): boolean {
  return [unit?.blind, unit?.reads, unit?.lists, unit?.runs, unit?.starts].some(Boolean);
}

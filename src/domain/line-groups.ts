import type { LineGroup } from "./test-map.ts";

export function unitsOf([, runs]: LineGroup): number[] {
  const units: number[] = [];
  let next = 0;
  for (let index = 0; index < runs.length; index += 2) {
    next += runs[index] ?? 0;
    for (const end = next + (runs[index + 1] ?? 0); next < end; next++) units.push(next);
  }
  return units;
}

/** Neighbouring tests run much the same lines, and so do the lines of one block: both fold. */
export function groupLines(unitsByLine: Iterable<[number, readonly number[]]>): LineGroup[] {
  const groups = new Map<string, LineGroup>();
  const seen = new Map<readonly number[], LineGroup>();
  for (const [line, units] of unitsByLine) {
    let group = seen.get(units);
    if (!group) {
      const runs = runsOf(units);
      const key = runs.join();
      group = groups.get(key) ?? [[], runs];
      groups.set(key, group);
      seen.set(units, group);
    }
    group[0].push(line);
  }
  return [...groups.values()];
}

function runsOf(units: readonly number[]): number[] {
  const ascending = units.every((unit, index) => unit >= (units[index - 1] ?? 0));
  const runs: number[] = [];
  let next = 0;
  let count = 0;
  for (const unit of ascending ? units : Uint32Array.from(units).sort()) {
    if (unit < next) continue;
    if (unit > next || count === 0) {
      runs.push(unit - next, 0);
      count = 0;
    }
    runs[runs.length - 1] = ++count;
    next = unit + 1;
  }
  return runs;
}

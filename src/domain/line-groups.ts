import type { Span } from "./source.ts";
import { countBelow } from "./spans.ts";
import type { LineGroup } from "./test-map.ts";

/** A group's units as stretches of indexes, in order. */
export function stretchesOf([, runs]: LineGroup): Span[] {
  const stretches: Span[] = [];
  for (let index = 0, end = 0; index < runs.length; index += 2) {
    const start = end + (runs[index] ?? 0);
    end = start + (runs[index + 1] ?? 0);
    stretches.push({ start, end });
  }
  return stretches;
}

export function unitsOf(group: LineGroup): number[] {
  const units: number[] = [];
  for (const { start, end } of stretchesOf(group))
    for (let unit = start; unit < end; unit++) units.push(unit);
  return units;
}

/** Some of a map's units, which can be found in a group without visiting the others. */
export type Subset = {
  /** How many of them have a lower index. */
  countBefore(index: number): number;
  within(group: LineGroup): number[];
};

export function subsetOf(units: Iterable<number>): Subset {
  const members = Uint32Array.from(units).sort();
  const countBefore = (index: number) => countBelow(members, index);
  return {
    countBefore,
    within(group) {
      const found: number[] = [];
      for (const { start, end } of stretchesOf(group))
        for (let at = countBefore(start); (members[at] ?? end) < end; at++)
          found.push(members[at] ?? 0);
      return found;
    },
  };
}

/** Neighbouring tests run much the same lines, and so do the lines of one block: both fold. */
export function groupLines(runsByLine: Iterable<readonly [number, number[]]>): LineGroup[] {
  const groups = new Map<string, LineGroup>();
  const seen = new Map<number[], LineGroup>();
  for (const [line, runs] of runsByLine) {
    let group = seen.get(runs);
    if (!group) {
      const key = runs.join();
      group = groups.get(key) ?? [[], runs];
      groups.set(key, group);
      seen.set(runs, group);
    }
    group[0].push(line);
  }
  return [...groups.values()];
}

/** The units may come in any order, and more than once. */
export function runsOfUnits(units: readonly number[]): number[] {
  const ascending = units.every((unit, index) => unit >= (units[index - 1] ?? 0));
  const { runs, add } = openRuns();
  for (const unit of ascending ? units : Uint32Array.from(units).sort()) add(unit, unit + 1);
  return runs;
}

/** The stretches must be in order. */
export function runsOfStretches(stretches: readonly Span[]): number[] {
  const { runs, add } = openRuns();
  for (const { start, end } of stretches) add(start, end);
  return runs;
}

function openRuns() {
  const runs: number[] = [];
  let next = 0;
  const add = (start: number, end: number): void => {
    if (end <= next) return;
    if (start > next || runs.length === 0) runs.push(start - next, end - start);
    else runs.push((runs.pop() ?? 0) + end - next);
    next = end;
  };
  return { runs, add };
}

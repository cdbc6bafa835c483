import type { ProjectPath } from "../../domain/ids.ts";
import { groupLines, runsOfStretches, stretchesOf, subsetOf } from "../../domain/line-groups.ts";
import { memoize } from "../../domain/memo.ts";
import type { Span } from "../../domain/source.ts";
import { spanAt } from "../../domain/spans.ts";
import { type LineGroup, RETIRED, SESSION, type Unit } from "../../domain/test-map.ts";
import { joinFacts } from "../../domain/units.ts";

/** Some units, the lines that they ran, and which of the units are to stay. */
export type Part = {
  units: readonly Unit[];
  groupsOf(path: ProjectPath): LineGroup[];
  keeps(unit: Unit, index: number): boolean;
};

export type Combined = {
  units: Unit[];
  /** Where the units of the last part begin. */
  lastStart: number;
  groupsOf(path: ProjectPath): LineGroup[];
};

/** Who ran a line, by the new numbers. `replacing` take the places of those that do not stay. */
type Runners = { isSession: boolean; ran: Span[]; replacing: number[] };

/** Numbers the units anew. Fixtures stay as long as a test that stays uses them. */
export function combine(parts: readonly Part[]): Combined {
  const session = parts
    .flatMap(({ units }) => units[SESSION] ?? [])
    .reduce(joinFacts, { kind: "session", name: "" });
  const units: Unit[] = [
    { ...session, uses: undefined },
    { kind: "retired", name: "" },
  ];
  const placed = parts.map((part) => place(part, units));
  const lastStart = placed.at(-1)?.first ?? units.length;
  const [only] = parts;
  if (only && parts.length === 1 && only.units.length === units.length)
    return { units, lastStart, groupsOf: only.groupsOf };

  const successorOf = findSuccessors(
    placed.flatMap(({ dropped }) => dropped),
    units,
  );
  const groupsOf = (path: ProjectPath): LineGroup[] => {
    const byLine = new Map<number, Runners>();
    for (const { part, runnersOf } of placed) {
      for (const group of part.groupsOf(path)) {
        const own = runnersOf(group, successorOf);
        const joined = memoize((earlier: Runners) => join(earlier, own));
        for (const line of group[0]) {
          const earlier = byLine.get(line);
          byLine.set(line, earlier ? joined(earlier) : own);
        }
      }
    }
    const settled = memoize(runsOf);
    return groupLines([...byLine].map(([line, runners]) => [line, settled(runners)]));
  };
  return { units, lastStart, groupsOf };
}

/** Appends the part's units that stay. They keep their order, so a stretch of them stays one. */
function place(part: Part, units: Unit[]) {
  const first = units.length;
  const kept = keptUnits(part);
  const dropped: number[] = [];
  for (let index = kept.indexOf(0); index >= 0; index = kept.indexOf(0, index + 1))
    dropped.push(index);
  const gone = subsetOf(dropped);
  const numberOf = (index: number) => first + index - gone.countBefore(index);
  part.units.forEach((unit, index) => {
    const uses = unit.uses?.filter((used) => kept[used]).map(numberOf);
    if (kept[index]) units.push(uses ? { ...unit, uses } : unit);
  });
  const runnersOf = (group: LineGroup, successorOf: (unit: Unit) => number | undefined) => {
    const leaving = gone.within(group);
    return {
      isSession: leaving[0] === SESSION,
      ran: stretchesOf(group)
        .map(({ start, end }) => ({ start: numberOf(start), end: numberOf(end) }))
        .filter(({ start, end }) => start < end),
      replacing: leaving
        .map((index) => successorOf(part.units[index] as Unit))
        .filter((successor) => successor !== undefined),
    } satisfies Runners;
  };
  return { part, first, dropped: dropped.map((index) => part.units[index] as Unit), runnersOf };
}

/** For a test or a fixture that does not stay, the unit that takes its place, or -1. */
function findSuccessors(dropped: readonly Unit[], units: readonly Unit[]) {
  const names = new Set(dropped.map(({ name }) => name));
  const numbers = new Map<string, number>();
  units.forEach((unit, index) => {
    if (names.has(unit.name)) numbers.set(keyOf(unit), index);
  });
  return memoize((unit: Unit) =>
    /^(test|fixture|retired)$/.test(unit.kind) ? (numbers.get(keyOf(unit)) ?? -1) : undefined,
  );
}

function join(a: Runners, b: Runners): Runners {
  const ran = [...a.ran, ...b.ran];
  // Two old lines of one part may have become one.
  if ((b.ran[0]?.start ?? 0) < (a.ran.at(-1)?.end ?? 0)) ran.sort((x, y) => x.start - y.start);
  return { isSession: a.isSession || b.isSession, ran, replacing: a.replacing.concat(b.replacing) };
}

/** A line that filled a cache must not be forgotten with the one test that happened to run it. */
function runsOf({ isSession, ran, replacing }: Runners): number[] {
  const present = stretchesOf([[], runsOfStretches(ran)]);
  const isLost =
    (ran.length === 0 && !isSession) || replacing.some((unit) => !spanAt(present, unit));
  const own = [...(isSession ? [SESSION] : []), ...(isLost ? [RETIRED] : [])];
  return runsOfStretches([...own.map((start) => ({ start, end: start + 1 })), ...present]);
}

export function keyOf({ kind, name }: Unit): string {
  return `${kind} ${name}`;
}

function keptUnits({ units, keeps }: Part): Uint8Array {
  const kept = new Uint8Array(units.length);
  const keep = (index: number): void => {
    if (index <= RETIRED || kept[index]) return;
    kept[index] = 1;
    units[index]?.uses?.forEach(keep);
  };
  units.forEach((unit, index) => {
    if (unit.kind !== "fixture" && keeps(unit, index)) keep(index);
  });
  return kept;
}

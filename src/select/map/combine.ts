import type { ProjectPath } from "../../domain/ids.ts";
import { groupLines, unitsOf } from "../../domain/line-groups.ts";
import { memoize } from "../../domain/memo.ts";
import { type LineGroup, RETIRED, SESSION, type Unit } from "../../domain/test-map.ts";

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

/** The units that ran a line, and those that replace the others that did. */
type Runners = { ran: number[]; replacing: number[] };

const LISTS = [
  "fixtures",
  "names",
  "uses",
  "loads",
  "holds",
  "lends",
  "runs",
  "reads",
  "lists",
  "probes",
  "misses",
  "starts",
  "blind",
] as const;

/** Numbers the units anew. Fixtures stay as long as a test that stays uses them. */
export function combine(parts: readonly Part[]): Combined {
  const session: Unit = { kind: "session", name: "" };
  const units: Unit[] = [session, { kind: "retired", name: "" }];
  let lastStart = units.length;
  const numberings = parts.map((part) => {
    lastStart = units.length;
    const kept = keptUnits(part);
    const numbering = part.units.map((unit, index) => {
      if (unit.kind === "session") absorb(session, unit);
      if (unit.kind === "session" || unit.kind === "retired")
        return unit.kind === "session" ? SESSION : -1;
      return kept.has(index) ? units.push(unit) - 1 : -1;
    });
    for (const [offset, unit] of units.slice(lastStart).entries()) {
      const uses = unit.uses?.map((index) => numbering[index] ?? -1).filter((index) => index >= 0);
      units[lastStart + offset] = withoutRepeats({ ...unit, uses });
    }
    return numbering;
  });
  units[SESSION] = withoutRepeats({ ...session, uses: undefined });

  const [only] = parts;
  const isUnchanged =
    parts.length === 1 &&
    numberings[0]?.every((number, index) => number === index || index === RETIRED);
  if (only && isUnchanged) return { units, lastStart, groupsOf: only.groupsOf };

  const successors = new Map(units.map((unit, index) => [keyOf(unit), index]));
  /** For a test or a fixture that does not stay, the unit that takes its place, or -1. */
  const successorOf = (unit: Unit | undefined) =>
    unit && /^(test|fixture|retired)$/.test(unit.kind)
      ? (successors.get(keyOf(unit)) ?? -1)
      : undefined;

  const groupsOf = (path: ProjectPath): LineGroup[] => {
    const byLine = new Map<number, Runners>();
    for (const [position, part] of parts.entries()) {
      const numbering = numberings[position] ?? [];
      for (const group of part.groupsOf(path)) {
        const own: Runners = { ran: [], replacing: [] };
        for (const index of unitsOf(group)) {
          const number = numbering[index] ?? -1;
          if (number >= 0) own.ran.push(number);
          else {
            const successor = successorOf(part.units[index]);
            if (successor !== undefined) own.replacing.push(successor);
          }
        }
        const joined = memoize((earlier: Runners | undefined) =>
          earlier
            ? {
                ran: earlier.ran.concat(own.ran),
                replacing: earlier.replacing.concat(own.replacing),
              }
            : own,
        );
        for (const line of group[0]) byLine.set(line, joined(byLine.get(line)));
      }
    }
    const settled = memoize(withRetired);
    return groupLines([...byLine].map(([line, runners]) => [line, settled(runners)]));
  };
  return { units, lastStart, groupsOf };
}

/** A line that filled a cache must not be forgotten with the one test that happened to run it. */
function withRetired({ ran, replacing }: Runners): number[] {
  const present = new Set(replacing.length > 0 ? ran : []);
  const isLost = ran.length === 0 || replacing.some((unit) => !present.has(unit));
  return isLost ? [RETIRED, ...ran] : ran;
}

export function keyOf({ kind, name }: Unit): string {
  return `${kind} ${name}`;
}

function keptUnits({ units, keeps }: Part): Set<number> {
  const kept = new Set<number>();
  for (const [index, unit] of units.entries()) {
    if (unit.kind !== "fixture" && keeps(unit, index)) kept.add(index);
  }
  for (const index of kept) for (const used of units[index]?.uses ?? []) kept.add(used);
  return kept;
}

function absorb(into: Unit, unit: Unit): void {
  for (const key of LISTS) {
    if (unit[key]) Object.assign(into, { [key]: [...(into[key] ?? []), ...unit[key]] });
  }
}

function withoutRepeats(unit: Unit): Unit {
  for (const key of LISTS) {
    const list: readonly unknown[] | undefined = unit[key];
    if (!list) continue;
    const distinct =
      key === "reads"
        ? new Map(list.map((read) => [JSON.stringify(read), read])).values()
        : new Set(list);
    Object.assign(unit, { [key]: list.length > 0 ? [...distinct] : undefined });
  }
  return unit;
}

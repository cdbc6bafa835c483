import type { ProjectPath } from "../../domain/ids.ts";
import { groupLines, unitsOf } from "../../domain/line-groups.ts";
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

const LISTS = [
  "fixtures",
  "names",
  "uses",
  "loads",
  "holds",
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

  const groupsOf = (path: ProjectPath): LineGroup[] => {
    const byLine = new Map<number, number[]>();
    for (const [position, part] of parts.entries()) {
      const numbering = numberings[position] ?? [];
      const joined = new Map<number[] | undefined, number[]>();
      for (const group of part.groupsOf(path)) {
        const own = unitsOf(group)
          .map((index) => numbering[index] ?? -1)
          .filter((index) => index >= 0);
        joined.clear();
        for (const line of group[0]) {
          const earlier = byLine.get(line);
          if (!joined.has(earlier)) joined.set(earlier, earlier ? earlier.concat(own) : own);
          byLine.set(line, joined.get(earlier) ?? own);
        }
      }
    }
    // A line that filled a cache must not be forgotten with the one test that happened to run it.
    return groupLines([...byLine].map(([line, ran]) => [line, ran.length > 0 ? ran : [RETIRED]]));
  };
  return { units, lastStart, groupsOf };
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

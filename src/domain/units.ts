import type { Unit } from "./test-map.ts";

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

/** The first unit, with all that the second did too. */
export function joinFacts(unit: Unit, other: Unit): Unit {
  const lists = LISTS.map((key) => [key, [...(unit[key] ?? []), ...(other[key] ?? [])]]);
  return dropRepeats({ ...unit, ...Object.fromEntries(lists) });
}

/** In place, since a suite has tens of thousands. */
export function dropRepeats(unit: Unit): Unit {
  for (const key of LISTS) {
    const list: readonly unknown[] | undefined = unit[key];
    if (!list || list.length === 1) continue;
    const distinct =
      key === "reads"
        ? new Map(list.map((read) => [JSON.stringify(read), read])).values()
        : new Set(list);
    Object.assign(unit, { [key]: list.length > 0 ? [...distinct] : undefined });
  }
  return unit;
}

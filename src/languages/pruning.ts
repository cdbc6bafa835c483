import { groupBy } from "../domain/collections.ts";
import type { Part } from "./outline.ts";

export type PruningRules = {
  emptySuiteFails: boolean;
  families: ReadonlyMap<string | undefined, readonly Part[]>;
  whyStays(part: Part): string | undefined;
};

/**
 * The outermost parts that go with the `wanted` tests, and why some of those tests cannot go.
 * It visits only what lies above them, so that one test in a large file is cheap.
 */
export function partsToRemove(
  file: Part,
  wanted: readonly Part[],
  { emptySuiteFails, families, whyStays }: PruningRules,
): { going: Part[]; kept: Map<Part, string> } {
  const touched = childrenAbove(wanted);
  const kept = new Map<Part, string>();
  const going = new Set<Part>();
  const allGo = (parts: readonly Part[]) => parts.every((part) => going.has(part));

  /** A suite stays by keeping its last test. */
  function keep(part: Part, reason: string): void {
    going.delete(part);
    const last = part.children.at(-1);
    if (last) keep(last, reason);
    else kept.set(part, reason);
    keepEmbedded(part);
  }

  function keepEmbedded(part: Part): void {
    for (const child of touched(part)) {
      if (going.has(child) && !child.standsAlone) keep(child, "it is part of a larger expression");
    }
  }

  function settle(part: Part): void {
    if (part.children.length === 0) return;
    touched(part).forEach(settle);
    const isEmptied = allGo(part.children);
    const reason = isEmptied && whyStays(part);
    const what = part === file ? "the file" : (part.name ?? "its block");
    if (isEmptied && !reason) going.add(part);
    else if (reason && emptySuiteFails)
      keep(part, `it is the last test of ${what}, which stays: ${reason}`);
    else keepEmbedded(part);
  }

  for (const test of wanted) {
    const reason = whyStays(test);
    if (reason) kept.set(test, reason);
    else going.add(test);
  }
  for (const family of new Set(wanted.flatMap((test) => test.family ?? []))) {
    const members = families.get(family) ?? [];
    if (allGo(members)) keep(members.at(-1) as Part, `it is the last test of ${family}`);
  }
  settle(file);

  const outermost = (part: Part): Part[] =>
    going.has(part) ? [part] : touched(part).flatMap(outermost);
  return { going: outermost(file), kept };
}

/** Gives those children of a part that are, or hold, one of `tests`. */
function childrenAbove(tests: readonly Part[]): (part: Part) => Part[] {
  const parts = new Set(tests);
  for (const { parent } of parts) if (parent) parts.add(parent);
  const byParent = groupBy(parts, (part) => part.parent);
  return (part) => byParent.get(part) ?? [];
}

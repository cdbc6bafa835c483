import type { Outline, Part } from "./outline.ts";

export type PruningRules = { emptySuiteFails: boolean; whyStays(part: Part): string | undefined };

/** The outermost parts that go with the `wanted` tests, and why some of those tests cannot go. */
export function partsToRemove(
  { file, tests }: Outline,
  wanted: ReadonlySet<Part>,
  { emptySuiteFails, whyStays }: PruningRules,
): { going: Part[]; kept: Map<Part, string> } {
  const kept = new Map<Part, string>();
  const going = new Set<Part>();

  for (const test of wanted) {
    const reason = whyStays(test);
    if (reason) kept.set(test, reason);
    else going.add(test);
  }

  /** A suite stays by keeping its last test. */
  function keep(part: Part, reason: string): void {
    going.delete(part);
    const last = part.children.at(-1);
    if (last) keep(last, reason);
    else kept.set(part, reason);
    keepEmbedded(part);
  }

  function keepEmbedded({ children }: Part): void {
    for (const child of children) {
      if (going.has(child) && !child.standsAlone) keep(child, "it is part of a larger expression");
    }
  }

  function settle(part: Part): void {
    if (part.children.length === 0) return;
    part.children.forEach(settle);
    if (part.children.every((child) => going.has(child))) {
      const reason = whyStays(part);
      if (!reason) return void going.add(part);
      const what = part === file ? "the file" : (part.name ?? "its block");
      if (emptySuiteFails) keep(part, `it is the last test of ${what}, which stays: ${reason}`);
    }
    keepEmbedded(part);
  }

  const lastOfFamily = new Map(tests.map((test) => [test.family, test]));
  const survivors = new Set(tests.filter((test) => !going.has(test)).map((test) => test.family));
  for (const [family, test] of lastOfFamily) {
    if (family && !survivors.has(family)) keep(test, `it is the last test of ${family}`);
  }
  settle(file);

  const outermost = (part: Part): Part[] =>
    going.has(part) ? [part] : part.children.flatMap(outermost);
  return { going: outermost(file), kept };
}

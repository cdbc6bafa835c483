import type { ProjectPath } from "../../domain/ids.ts";
import {
  definitionsAround,
  isFunction,
  linesOf,
  linesReaching,
  placeOf,
} from "../compare/statements.ts";
import type { Flow } from "./flow.ts";
import { markUnits, markWithin, where } from "./marks.ts";
import { type Mention, mentionsOf } from "./mentions.ts";
import type { Sieve } from "./word-search.ts";
import type { World } from "./world.ts";

type Moves = ReadonlyMap<number, number[]>;

const READS_LINE_NUMBERS = [
  "f_lineno",
  "tb_lineno",
  "co_firstlineno",
  "getframeinfo",
  "extract_stack",
  "extract_tb",
];

/** Code that only moved behaves as before, but for code that looks at line numbers. */
export function markMovedLines(flow: Flow, path: ProjectPath, moves: Moves): void {
  const moved = [...moves].filter(([from, [to]]) => from !== to).map(([from]) => from);
  if (moved.length === 0) return;
  markStretched(flow, path, moves);
  markCheckers(flow, path, moved);
}

/** A function that reads line numbers may count on how far apart its own lines stand. */
function markStretched(flow: Flow, path: ProjectPath, moves: Moves): void {
  const { text = "" } = flow.world.before.tree.read(path) ?? {};
  const words = READS_LINE_NUMBERS.filter((word) => text.includes(word));
  for (const { module, node } of readersOf(flow.world, words, (other) => other === path)) {
    const definition = definitionsAround(node).findLast(isFunction);
    if (!definition) continue;
    const [first, last] = linesOf(module, definition);
    const shifts = new Set<number>();
    for (let line = first; line <= last; line++)
      for (const to of moves.get(line) ?? []) shifts.add(to - line);
    const site = { module, node: definition };
    if (shifts.size > 1)
      markWithin(flow, site, {
        step: `lines moved within ${where(site)}, which reads line numbers`,
      });
  }
}

/** A test may check where any line stands, and may have other code read that of its own lines. */
function markCheckers(flow: Flow, path: ProjectPath, moved: readonly number[]): void {
  const { world } = flow;
  const { isTestCode } = world.before;
  const sieve: Sieve = (other) => isTestCode(path) || isTestCode(other);
  const readers = readersOf(world, READS_LINE_NUMBERS, sieve).flatMap(({ module, node }) => {
    const place = placeOf(node);
    return place.in === "function"
      ? [...world.unitsOn(module.path, linesReaching(module, place.statement))]
      : [];
  });
  if (readers.length === 0) return;
  const ran = world.unitsOn(path, [
    moved.reduce((a, b) => Math.min(a, b)),
    moved.reduce((a, b) => Math.max(a, b)),
  ]);
  markUnits(
    flow,
    readers.filter((unit) => ran.has(unit)),
    { step: `lines moved in ${path}, and code that reads line numbers runs with them` },
  );
}

function readersOf(world: World, words: readonly string[], sieve?: Sieve): Mention[] {
  return words
    .flatMap((word) => mentionsOf(world, word, sieve))
    .filter(({ role }) => role !== "docstring");
}

import type { Span } from "../domain/source.ts";
import type { Part } from "./outline.ts";
import type { Node } from "./parser.ts";
import { field, isComment } from "./syntax.ts";

const DECLARATION = /declaration$|definition$|_item$|^method$/;

/** Where the rest of a file calls, lists or depends on the test or class `part`. */
export function callerOf(
  part: Part,
  root: Node,
  text: string,
  offsets: ReadonlyMap<string, readonly number[]>,
): number | undefined {
  const { symbol, span, parent } = part;
  if (symbol === undefined) return undefined;
  const isTest = part.children.length === 0;
  // A test is often named after the function that it tests, which is no call of the test.
  const isDistinctive = !isTest || /test./i.test(symbol);
  const reach = isDistinctive ? undefined : parent?.span;

  for (const at of offsets.get(symbol) ?? []) {
    if (covers(span, at)) continue;
    const node = root.descendantForIndex(at, at + symbol.length) ?? root;
    const head = text.slice(Math.max(text.lastIndexOf("\n", at), at - 200, 0), at);
    const line = node.startPosition.row + 1;
    if (isDeclared(node) && /\boverride\b/i.test(text.slice(node.parent?.startIndex, at)))
      return line;
    if (reach && !covers(reach, at)) continue;
    if (/depends/i.test(head)) return line;
    if (isComment(node) || (isTest && isDeclared(node))) continue;
    const isBare = !/(?<!this|self|super|parent)(?:\.|::|->)$/.test(head);
    if (isDistinctive || (isBare && text[at + symbol.length] === "(")) return line;
  }
  return undefined;
}

function isDeclared(name: Node): boolean {
  return DECLARATION.test(name.parent?.type ?? "") && field(name.parent, "name")?.id === name.id;
}

function covers({ start, end }: Span, at: number): boolean {
  return start <= at && at < end;
}

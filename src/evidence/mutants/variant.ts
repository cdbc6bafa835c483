import type { Span } from "../../domain/source.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";

/** How well a kind of mutant tells two tests of the same line apart. Lower is tried sooner. */
export const SHARP = 0;
export const PLAIN = 1;
/** Nearly any test that runs the line kills it. */
export const BLUNT = 2;

/** Other text for a span of the source. */
export type Variant = Span & { text: string; bluntness: number };

/** Gives the variants of one kind of node. `source` is the whole file. */
export type Operator = (node: Syntax, source: string) => Variant[];

const ATOM = /^(identifier|attribute|call|subscript|string|integer|float|list|dictionary|tuple)$/;

export function put({ start, end }: Span, text: string, bluntness: number): Variant {
  return { start, end, text, bluntness };
}

export function append({ end }: Span, text: string, bluntness: number): Variant {
  return { start: end, end, text, bluntness };
}

export function textOf({ start, end }: Span, source: string): string {
  return source.slice(start, end);
}

/** The node's text in a form that can stand anywhere an expression can. */
export function operand(node: Syntax, source: string): string {
  const text = textOf(node, source);
  const isSafe = ATOM.test(node.type) && !text.includes("\n");
  return isSafe || node.type === "generator_expression" ? text : `(${text})`;
}

/** The operator or comma that follows `left`, past any bracket or comment. */
export function tokenAfter(left: Span, limit: number, source: string): Span | undefined {
  const gap = source.slice(left.end, limit).replace(/#.*/g, (text) => " ".repeat(text.length));
  const token = /,|not\s+in|is\s+not|[^\s()\\]+/.exec(gap);
  if (!token) return undefined;
  return { start: left.end + token.index, end: left.end + token.index + token[0].length };
}

/** Takes one item out of a bracketed list, with its comma. */
export function dropItem(
  list: Syntax,
  index: number,
  source: string,
  bluntness: number,
): Variant[] {
  const item = list.children[index];
  const next = list.children[index + 1];
  if (!item) return [];
  const comma = tokenAfter(item, next?.start ?? list.end - 1, source);
  const span = { start: item.start, end: comma?.end ?? item.end };
  const isGrouped = source.slice(item.end, span.end).includes(")");
  return isGrouped ? [] : [put(span, "", bluntness)];
}

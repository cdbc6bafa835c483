import type { Span } from "../../domain/source.ts";
import { passagesOf } from "../../languages/python/passages.ts";

/** The end of a `def` or `class` line. */
const BEFORE_DOCSTRING = /(\)|\bclass \w+|\) -> [^\n#]+):[ \t]*\r?\n\s*[rRuU]?$/;
const BEFORE_FIRST_LINE = /^\uFEFF?(#[^\n]*\n|\r?\n)*[rRuU]?$/;
const LOOK_BACK = 400;

/**
 * The comments and docstrings of a Python text, found without parsing it. They hold most of the
 * words of a well-documented project, and none of its uses.
 */
export function idleSpansOf(text: string): Span[] {
  return (passagesOf(text) ?? []).filter(
    ({ mark, start, end }) => mark === "#" || (mark.length > 1 && isDocstring(text, start, end)),
  );
}

function isDocstring(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(start - LOOK_BACK, 0), start);
  const isFirst =
    BEFORE_DOCSTRING.test(before) || (start <= LOOK_BACK && BEFORE_FIRST_LINE.test(before));
  return isFirst && /^[ \t]*(\r?\n|$)/.test(text.slice(end, end + 20));
}

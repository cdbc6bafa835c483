import type { Span } from "../../domain/source.ts";

const OPENING = /#|"""|'''|["']/g;
/** Escapes are matched too, so that they are stepped over. */
const CLOSING: Record<string, RegExp> = {
  "#": /[\r\n]|$/g,
  '"': /\\(\r\n|.)|"|\n/gs,
  "'": /\\(\r\n|.)|'|\n/gs,
  '"""': /\\.|"""/gs,
  "'''": /\\.|'''/gs,
};
/** The end of a `def` or `class` line. */
const BEFORE_DOCSTRING = /(\)|\bclass \w+|\) -> [^\n#]+):[ \t]*\r?\n\s*[rRuU]?$/;
const BEFORE_FIRST_LINE = /^\uFEFF?(#[^\n]*\n|\r?\n)*[rRuU]?$/;
const LOOK_BACK = 400;

/**
 * The comments and docstrings of a Python text, found without parsing it. They hold most of the
 * words of a well-documented project, and none of its uses.
 */
export function idleSpansOf(text: string): Span[] {
  const spans: Span[] = [];
  const opening = new RegExp(OPENING);
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const { 0: mark, index: start } = found;
    const end = endOf(text, mark, start);
    // An f-string with quotes of its own kind inside can only be read by the parser.
    if (end === undefined || isCutShort(text, start, end)) break;
    if (mark === "#" || (mark.length > 1 && isDocstring(text, start, end)))
      spans.push({ start, end });
    opening.lastIndex = end;
  }
  return spans;
}

function endOf(text: string, mark: string, start: number): number | undefined {
  const closing = CLOSING[mark] as RegExp;
  closing.lastIndex = start + mark.length;
  for (let found = closing.exec(text); found; found = closing.exec(text)) {
    if (mark === "#") return found.index;
    if (found[0] === mark) return closing.lastIndex;
    if (found[0] === "\n") return undefined;
  }
  return undefined;
}

function isCutShort(text: string, start: number, end: number): boolean {
  if (!/[ft]r?$/i.test(text.slice(Math.max(start - 2, 0), start)) || text[start] === "#")
    return false;
  const content = text.slice(start, end);
  return content.split("{").length !== content.split("}").length;
}

function isDocstring(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(start - LOOK_BACK, 0), start);
  const isFirst =
    BEFORE_DOCSTRING.test(before) || (start <= LOOK_BACK && BEFORE_FIRST_LINE.test(before));
  return isFirst && /^[ \t]*(\r?\n|$)/.test(text.slice(end, end + 20));
}

import { memoize } from "../../domain/memo.ts";
import type { Span } from "../../domain/source.ts";
import { spanAt } from "../../domain/spans.ts";
import { endOfCode, next, type Passage, passagesOf } from "./passages.ts";

/**
 * What the parser can do without: the content of a long string, or all that follows the colon of
 * a `def` or a `class`. Only the latter has a `firstStatement`.
 */
export type Gap = Span & { firstStatement?: number };

const HEADER = /^([ \t]*)(?:async[ \t]+)?(?:def|class)[ \t]/gm;
const CODE_OR_COMMENT = /[^ \t\r\n]|$/g;
/** A line that holds code, and is indented no further than this. */
const dedentTo = memoize(
  (indent: number) => new RegExp(String.raw`\n[ \t]{0,${indent}}[^ \t\r\n#]`, "g"),
);

/**
 * In order. A body is taken to end where the indentation does. Should that be inside brackets, the
 * closing one is left over, and the parser refuses what remains.
 */
export function gapsIn(text: string): Gap[] {
  // A form feed resets the indentation.
  const passages = text.includes("\f") ? undefined : passagesOf(text);
  if (!passages) return [];
  const bodies: Gap[] = [];
  for (let header = next(HEADER, text, 0); header; ) {
    const body = spanAt(passages, header.index) ? undefined : bodyAfter(header, text, passages);
    if (body) bodies.push(body);
    header = next(HEADER, text, body?.end ?? header.index + header[0].length);
  }
  const strings = passages
    .filter(({ mark, isFormatted }) => mark.length > 1 && !isFormatted)
    .map(({ start, end, mark }) => ({ start: start + mark.length, end: end - mark.length }))
    .filter(({ start, end }) => start < end && !spanAt(bodies, start));
  return [...bodies, ...strings].sort((a, b) => a.start - b.start);
}

function bodyAfter(header: RegExpExecArray, text: string, passages: Passage[]): Gap | undefined {
  const colon = endOfCode(text, header.index);
  if (colon === undefined || text[colon] !== ":" || isContinued(text, header.index - 1))
    return undefined;
  const firstStatement = codeAfter(text, colon + 1, passages);
  const dedent = dedentTo(header[1]?.length ?? 0);
  let line = next(dedent, text, colon);
  while (line && spanAt(passages, line.index)) line = next(dedent, text, line.index + 1);
  if (line && isContinued(text, line.index)) return undefined;
  const end = codeBefore(text, line?.index ?? text.length, passages);
  const isBlock = firstStatement < end && /^[^\\]*\n/.test(text.slice(colon, firstStatement));
  return isBlock ? { start: colon + 1, end, firstStatement } : undefined;
}

function isContinued(text: string, lineFeed: number): boolean {
  return text[lineFeed - (text[lineFeed - 1] === "\r" ? 2 : 1)] === "\\";
}

function codeAfter(text: string, from: number, passages: Passage[]): number {
  let at = next(CODE_OR_COMMENT, text, from)?.index ?? from;
  while (text[at] === "#")
    at = next(CODE_OR_COMMENT, text, spanAt(passages, at)?.end ?? at + 1)?.index ?? from;
  return at;
}

function codeBefore(text: string, from: number, passages: Passage[]): number {
  for (let end = from; ; ) {
    while (end > 0 && " \t\r\n".includes(text.charAt(end - 1))) end--;
    const passage = spanAt(passages, end - 1);
    if (passage?.mark !== "#") return end;
    end = passage.start;
  }
}

import type { Span } from "../../domain/source.ts";

/** A comment or a string. A string's span leaves out its prefix. */
export type Passage = Span & { mark: string; isFormatted: boolean };

const OPENING = /#|"""|'''|["']/g;
const OPENING_OR_BRACKET = /#|"""|'''|["'()[\]{}:]/g;
const BRACE = /[{}]/g;
const LINE_END = /[\r\n]|$/g;
const FORMATTED = /(^|[^\w\u0080-\ufefe])(r?[ft]|[ft]r)$/i;
/** Escapes are matched too, so that they are stepped over. */
const STOPS: Record<string, [plain: RegExp, formatted: RegExp]> = {
  '"': [/\\(\r\n|.)|["\n]/gs, /\\(\r\n|[^{])|\{\{|["{\n]/g],
  "'": [/\\(\r\n|.)|['\n]/gs, /\\(\r\n|[^{])|\{\{|['{\n]/g],
  '"""': [/\\.|"""/gs, /\\[^{]|\{\{?|"""/g],
  "'''": [/\\.|'''/gs, /\\[^{]|\{\{?|'''/g],
};
/** Python's own limit is lower. */
const MAX_NESTING = 200;

/** The comments and strings of a Python text, found without parsing it. Undefined if one never ends. */
export function passagesOf(text: string): Passage[] | undefined {
  const passages: Passage[] = [];
  for (let found = next(OPENING, text, 0); found; ) {
    const passage = passageAt(text, found, 0);
    if (!passage) return undefined;
    passages.push(passage);
    found = next(OPENING, text, passage.end);
  }
  return passages;
}

/** None, if the text cannot be read to its end. */
export function commentsOf(text: string): Span[] {
  return passagesOf(text)?.filter(({ mark }) => mark === "#") ?? [];
}

/** Where the first colon or closing bracket stands that is in no bracket, string or comment. */
export function endOfCode(text: string, from: number, nesting = 0): number | undefined {
  let depth = 0;
  for (let found = next(OPENING_OR_BRACKET, text, from); found; ) {
    let end: number | undefined = found.index + 1;
    if (depth === 0 && ":)]}".includes(found[0])) return found.index;
    if ("([{".includes(found[0])) depth++;
    else if (")]}".includes(found[0])) depth--;
    else if (found[0] !== ":") end = passageAt(text, found, nesting)?.end;
    found = end === undefined ? null : next(OPENING_OR_BRACKET, text, end);
  }
  return undefined;
}

function passageAt(
  text: string,
  { 0: mark, index: start }: RegExpExecArray,
  nesting: number,
): Passage | undefined {
  const stops = STOPS[mark];
  if (!stops)
    return { start, end: next(LINE_END, text, start)?.index ?? 0, mark, isFormatted: false };
  const isFormatted = FORMATTED.test(text.slice(Math.max(start - 3, 0), start));
  const stop = stops[isFormatted ? 1 : 0];
  for (let found = next(stop, text, start + mark.length); found && found[0] !== "\n"; ) {
    const after = found.index + found[0].length;
    if (found[0] === mark) return { start, end: after, mark, isFormatted };
    const end = found[0] === "{" ? endOfField(text, after, nesting + 1) : after;
    found = end === undefined ? null : next(stop, text, end);
  }
  return undefined;
}

/** Past the brace that closes an f-string's field. After its colon, only further fields count. */
function endOfField(text: string, from: number, nesting: number): number | undefined {
  let at = nesting > MAX_NESTING ? undefined : endOfCode(text, from, nesting);
  while (at !== undefined) {
    const brace = next(BRACE, text, at);
    if (brace?.[0] !== "{") return brace ? brace.index + 1 : undefined;
    at = endOfField(text, brace.index + 1, nesting + 1);
  }
  return undefined;
}

/** The first match of a global pattern, from an offset on. */
export function next(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

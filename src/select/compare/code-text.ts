import { commentsOf, passagesOf } from "../../languages/python/passages.ts";

/** Not all that JavaScript takes for white space: Python refuses a no-break space. */
const TRAILING_BLANKS = /(?<![ \t\r])[ \t\r]+$/;

type CodeLine = { line: number; code: string };

/** Python refuses some code that the parser accepts, so only comments need no second opinion. */
export function mayNotLoad(old: string, next: string): boolean {
  return !isSame(codeLinesOf(old), codeLinesOf(next));
}

/** Where each line of code now is, if only comments and blank lines differ. That takes no parser. */
export function movesOfComments(old: string, next: string): Map<number, number[]> | undefined {
  const [before, after] = [codeLinesOf(old), codeLinesOf(next)];
  // In a string, blank lines and spaces at the end of a line count.
  const [was, is] = isSame(before, after) ? [stringsOf(old), stringsOf(next)] : [];
  if (was === undefined || was !== is) return undefined;
  return new Map(before.map(({ line }, index) => [line, [after[index]?.line ?? line]]));
}

function isSame(a: readonly CodeLine[], b: readonly CodeLine[]): boolean {
  return a.length === b.length && a.every(({ code }, index) => code === b[index]?.code);
}

function stringsOf(text: string): string | undefined {
  return passagesOf(text)
    ?.flatMap(({ mark, start, end }) => (mark === "#" ? [] : text.slice(start, end)))
    .join("\0");
}

/** Without comments, blank lines and the ends of lines. */
function codeLinesOf(text: string): CodeLine[] {
  let kept = "";
  let cursor = 0;
  for (const { start, end } of commentsOf(text)) {
    // A coding line is a comment that Python reads.
    if (/coding[:=]/.test(text.slice(start, end))) continue;
    kept += text.slice(cursor, start);
    cursor = end;
  }
  const lines = (kept + text.slice(cursor)).split("\n");
  // Nothing may follow the backslash that continues a line, not even a space or an empty line.
  const tidy = (line: string) => line.replace(line.includes("\\") ? /\r$/ : TRAILING_BLANKS, "");
  return lines
    .map((line, index) => ({ line: index + 1, code: tidy(line) }))
    .filter(({ code }, index) => code || lines[index - 1]?.includes("\\"));
}

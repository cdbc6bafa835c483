import { commentsOf } from "../../languages/python/passages.ts";

/** Python refuses some code that the parser accepts, so only comments need no second opinion. */
export function mayNotLoad(old: string, next: string): boolean {
  return withoutComments(old) !== withoutComments(next);
}

/** Equal for texts that differ only in comments, blank lines and the ends of lines. */
function withoutComments(text: string): string {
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
  const tidy = (line: string) => (line.includes("\\") ? line.replace(/\r$/, "") : line.trimEnd());
  return lines
    .map(tidy)
    .filter((line, index) => line || lines[index - 1]?.includes("\\"))
    .join("\n");
}

import type { Replacement } from "../domain/file-edit.ts";
import type { Span } from "../domain/source.ts";

/** Widens deletions to whole lines where they can be, and leaves one gap where there were two. */
export function tidy(text: string, edits: readonly Replacement[]): Replacement[] {
  const deletions = edits.filter((edit) => edit.text === "");
  const widened = joined(deletions, (gap) => /^[ \t]*$/.test(gap), text).map((span) =>
    wholeLines(text, span),
  );
  const spaced = joined(widened, (gap) => /^(?:[ \t]*\r?\n)*$/.test(gap), text).map((span) => ({
    ...oneGap(text, span),
    text: "",
  }));

  let cursor = 0;
  return [...spaced, ...edits.filter((edit) => edit.text !== "")]
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .filter((edit) => {
      const isCovered = edit.start < cursor;
      if (!isCovered) cursor = edit.end;
      return !isCovered;
    });
}

function joined(spans: readonly Span[], bridges: (gap: string) => boolean, text: string): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && bridges(text.slice(last.end, start))) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

function wholeLines(text: string, { start, end }: Span): Span {
  const from = lineStart(text, start);
  const to = lineEnd(text, end);
  const head = text.slice(from, start);
  const tail = text.slice(end, to);
  if (/^[ \t]*;?$/.test(head) && /^[ \t]*;?\s*$/.test(tail)) return { start: from, end: to };
  const padding = /(?:^|[\s({[])$/.test(head) ? /^;?[ \t]*/.exec(tail)?.[0] : "";
  return { start, end: end + (padding?.length ?? 0) };
}

function oneGap(text: string, { start, end }: Span): Span {
  if (start !== lineStart(text, start) || (text[end - 1] !== "\n" && end < text.length))
    return { start, end };

  const isBlank = (from: number, to: number) => text.slice(from, to).trim() === "";
  let above = start;
  while (lineStart(text, above - 1) < above && isBlank(lineStart(text, above - 1), above))
    above = lineStart(text, above - 1);
  let below = end;
  while (below < text.length && isBlank(below, lineEnd(text, below))) below = lineEnd(text, below);

  const indentAt = (from: number) => text.slice(from, lineEnd(text, from)).search(/\S/);
  const indent = indentAt(start);
  const isLast = below === text.length || indentAt(below) < indent;
  const isFirst = above === lineStart(text, 0) || indentAt(lineStart(text, above - 1)) < indent;
  if (isLast) return { start: above, end };
  if (isFirst || below - end <= start - above) return { start, end: below };
  return { start: above, end };
}

/** A byte order mark is no part of the first line. */
function lineStart(text: string, offset: number): number {
  const newline = offset > 0 ? text.lastIndexOf("\n", offset - 1) : -1;
  return newline < 0 ? Number(text.startsWith("\uFEFF")) : newline + 1;
}

function lineEnd(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

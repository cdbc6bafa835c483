import type { Replacement } from "../domain/file-edit.ts";
import type { Span } from "../domain/source.ts";
import { indentOf, isBlank, type Line, lineAround, linesAbove, linesBelow } from "./lines.ts";

/** Widens deletions to whole lines where they can be, and leaves one gap where there were two. */
export function tidy(text: string, edits: readonly Replacement[]): Replacement[] {
  const deletions = edits.filter((edit) => edit.text === "");
  const widened = joined(deletions, /^[ \t]*$/, text).map((span) => wholeLines(text, span));
  const spaced = joined(widened, /^(?:[ \t]*\r?\n)*$/, text).map((span) => oneGap(text, span));

  let cursor = 0;
  return [...spaced.map((span) => ({ ...span, text: "" })), ...edits.filter((edit) => edit.text)]
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .filter((edit) => {
      const isCovered = edit.start < cursor;
      if (!isCovered) cursor = edit.end;
      return !isCovered;
    });
}

function joined(spans: readonly Span[], bridge: RegExp, text: string): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && bridge.test(text.slice(last.end, start))) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

function wholeLines(text: string, { start, end }: Span): Span {
  const from = lineAround(text, start).start;
  const to = lineAround(text, Math.max(start, end - 1)).end;
  const head = text.slice(from, start);
  const tail = text.slice(end, to);
  if (/^[ \t]*;?$/.test(head) && /^[ \t]*;?\s*$/.test(tail)) return { start: from, end: to };
  const padding = /^$|[\s({[]/.test(head.slice(-1)) ? /^;?[ \t]*/.exec(tail)?.[0] : "";
  return { start, end: end + (padding?.length ?? 0) };
}

function oneGap(text: string, { start, end }: Span): Span {
  const first = lineAround(text, start);
  if (start !== first.start || end !== lineAround(text, end - 1).end) return { start, end };

  const above = firstWithContent(linesAbove(text, start));
  const below = firstWithContent(linesBelow(text, end));
  const gapStart = above?.end ?? lineAround(text, 0).start;
  const gapEnd = below?.start ?? text.length;
  const isOutside = (line?: Line) =>
    !line || indentOf(line.text).length < indentOf(first.text).length;

  // With equal gaps the upper one goes, so that neighbours deleted one by one never overlap.
  const dropsGapBelow = !isOutside(below) && (isOutside(above) || gapEnd - end < start - gapStart);
  return dropsGapBelow ? { start, end: gapEnd } : { start: gapStart, end };
}

function firstWithContent(lines: Iterable<Line>): Line | undefined {
  for (const line of lines) if (!isBlank(line.text)) return line;
  return undefined;
}

import type { Replacement } from "../domain/file-edit.ts";
import type { Span } from "../domain/source.ts";

/** `end` is past the line end. A BOM is part of no line, so no edit of lines touches it. */
export type Line = Span & { text: string };

export function lineAround(source: string, offset: number): Line {
  const afterBreak = offset === 0 ? 0 : source.lastIndexOf("\n", offset - 1) + 1;
  const start = Math.max(afterBreak, firstOffset(source));
  const end = source.indexOf("\n", offset) + 1 || source.length;
  return { start, end, text: source.slice(start, end) };
}

/** From the line that ends at `offset` upward. */
export function* linesAbove(source: string, offset: number): Generator<Line> {
  for (let end = offset; end > firstOffset(source); ) {
    const line = lineAround(source, end - 1);
    yield line;
    end = line.start;
  }
}

/** From the line that starts at `offset` downward. */
export function* linesBelow(source: string, offset: number): Generator<Line> {
  for (let start = offset; start < source.length; ) {
    const line = lineAround(source, start);
    yield line;
    start = line.end;
  }
}

export function firstOffset(source: string): number {
  return source.startsWith("\uFEFF") ? 1 : 0;
}

/** A line with a form feed is a page break that somebody put there, so it is not blank. */
export function isBlank(text: string): boolean {
  return /^[ \t\r\n]*$/.test(text);
}

export function indentOf(text: string): string {
  return /^[ \t]*/.exec(text)?.[0] ?? "";
}

/** The line end in use at `offset`; a last line without one takes that of the line above. */
export function lineEndAt(source: string, offset: number): string {
  const next = source.indexOf("\n", offset);
  return source[(next < 0 ? source.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}

/** Undefined if something else stands on the span's lines. */
export function wholeLines(source: string, span: Span): Span | undefined {
  const { start } = lineAround(source, span.start);
  const { end } = lineAround(source, span.end - 1);
  const around = source.slice(start, span.start) + source.slice(span.end, end);
  return isBlank(around) ? { start, end } : undefined;
}

/** Removes runs of whole lines, each with one of the two gaps around it, as a formatter would. */
export function removeLines(source: string, spans: readonly Span[]): Replacement[] {
  const runs: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && isBlank(source.slice(last.end, span.start)))
      last.end = Math.max(last.end, span.end);
    else runs.push({ start: span.start, end: span.end });
  }
  return runs.map((run) => ({ ...withOneGap(source, run), text: "" }));
}

function withOneGap(source: string, run: Span): Span {
  const above = gapOf(linesAbove(source, run.start));
  const below = gapOf(linesBelow(source, run.end));
  const depth = indentOf(lineAround(source, run.start).text).length;
  const isOutside = (line?: Line) => !line || indentOf(line.text).length < depth;
  const keepsUpperGap =
    !isOutside(below.next) && (isOutside(above.next) || above.blanks > below.blanks);
  return keepsUpperGap
    ? { start: run.start, end: below.next?.start ?? source.length }
    : { start: above.next?.end ?? firstOffset(source), end: run.end };
}

function gapOf(lines: Iterable<Line>): { blanks: number; next?: Line } {
  let blanks = 0;
  for (const line of lines) {
    if (!isBlank(line.text)) return { blanks, next: line };
    blanks++;
  }
  return { blanks };
}

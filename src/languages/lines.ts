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

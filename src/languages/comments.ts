import type { TestCase, TestFile } from "../domain/suite.ts";
import { type Line, lineAround, linesAbove, linesBelow } from "./lines.ts";

const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\*|#(?![[!{]|if|include|end|else|pragma|define)|--)/;
const COMMENT = /(?<!\S)(?:\/\/|\/\*|#\s|--\s).*|^\s*\*.*/gm;

/** The comments above a test and in it. The text alone shows most, even with no syntax tree. */
export function commentsOn({ text }: TestFile, { span, commentsAbove = "" }: TestCase): string {
  const above = leadingComments(linesAbove(text, lineAround(text, span.start).start));
  const inside = text.slice(span.start, lineAround(text, span.end).end).match(COMMENT) ?? [];
  return [commentsAbove, ...above.reverse(), ...inside].map((line) => line.trim()).join("\n");
}

/** The comments that head a file. */
export function headingComments({ text }: TestFile): string {
  const first = lineAround(text, 0);
  const start = /^(?:<\?php|#!)/.test(first.text) ? first.end : first.start;
  return leadingComments(linesBelow(text, start)).join("");
}

function leadingComments(lines: Iterable<Line>): string[] {
  const comments: string[] = [];
  for (const { text } of lines) {
    if (!COMMENT_LINE.test(text)) break;
    comments.push(text);
  }
  return comments;
}

import type { TestCase, TestFile } from "../../domain/suite.ts";

/** The most to show of what stands between a file's tests: imports, fixtures, production code. */
export const FRAME_CHARACTERS = 24_000;
/** A class header or a comment right above a test is shown whatever came before. */
const LEAD_IN_CHARACTERS = 200;

/** The file with only `shown` of its tests. What is left out is marked, with where to read on. */
export function excerptOf(file: TestFile, shown: ReadonlySet<TestCase>): string {
  const pieces: string[] = [];
  let room = FRAME_CHARACTERS;
  let cursor = 0;
  let line = 1;
  let skippingFrom: number | undefined;

  const show = (text: string): void => {
    if (skippingFrom !== undefined) pieces.push(`[left out from line ${skippingFrom}]`);
    skippingFrom = undefined;
    pieces.push(text);
  };
  const showGap = (end: number, leadsIn: boolean): void => {
    const gap = file.text.slice(cursor, end);
    if (!leadsIn && skippingFrom !== undefined && gap.trim() === "") return;
    const visible = gap.slice(0, Math.max(room, leadsIn ? LEAD_IN_CHARACTERS : 0));
    if (visible.trim() !== "") room -= visible.length;
    if (visible !== "") show(visible);
    if (visible.length < gap.length) skippingFrom ??= line + visible.split("\n").length - 1;
  };

  for (const test of file.cases.toSorted((a, b) => a.span.start - b.span.start)) {
    showGap(test.span.start, shown.has(test));
    if (shown.has(test)) show(sourceOf(file, test));
    else skippingFrom ??= test.startLine;
    cursor = Math.max(cursor, test.span.end);
    line = test.endLine;
  }
  showGap(file.text.length, false);
  show("");
  return pieces.join("");
}

export function sourceOf(file: TestFile, test: TestCase): string {
  return file.text.slice(test.span.start, test.span.end);
}

/** The distinct names and numbers in some code. */
export function wordsOf(code: string): Set<string> {
  return new Set(code.match(/[\p{L}\p{N}_]+/gu));
}

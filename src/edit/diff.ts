import { diffArrays, formatPatch, type StructuredPatchHunk } from "diff";
import type { FileEdit } from "../domain/file-edit.ts";
import { lineFinder, lineStarts } from "../domain/lines.ts";
import { inOrder } from "./apply-edit.ts";

/** Whole lines, each with its line end. `line` counts from 1 in the old text. */
type LineChange = { line: number; removed: string[]; added: string[] };

type LineIndex = {
  source: string;
  lines: string[];
  starts: number[];
  lineAt(offset: number): number;
};

const CONTEXT_LINES = 3;

// A report asks for one diff per finding, file by file, and must not split the file for each.
let latest: LineIndex | undefined;

/** The edit as runs of whole lines. Replacements that touch make one run. */
export function lineChanges(source: string, edit: FileEdit): LineChange[] {
  const { lines, starts, lineAt } = indexLines(source);
  const startOf = (line: number) => starts[line] ?? source.length;
  const runs: { first: number; end: number; cursor: number; text: string }[] = [];
  for (const next of inOrder(edit.replacements)) {
    const first = lineAt(next.start) - 1;
    let run = runs.at(-1);
    if (!run || first > run.end) {
      run = { first, end: first, cursor: startOf(first), text: "" };
      runs.push(run);
    }
    run.text += source.slice(run.cursor, next.start) + next.text;
    run.cursor = next.end;
    const last = lineAt(next.end) - 1;
    const endsLine = next.end === startOf(last) && (run.text === "" || run.text.endsWith("\n"));
    run.end = endsLine ? last : last + 1;
  }
  return runs.map(({ first, end, cursor, text }) => ({
    line: first + 1,
    removed: lines.slice(first, end),
    added: splitLines(text + source.slice(cursor, startOf(end))),
  }));
}

/** A patch that `git apply` takes. `prefix` is the project's folder within the repository. */
export function unifiedDiff(source: string, edit: FileEdit, prefix = ""): string {
  return formatPatch({
    oldFileName: `a/${prefix}${edit.path}`,
    newFileName: edit.removesFile ? "/dev/null" : `b/${prefix}${edit.path}`,
    oldHeader: undefined,
    newHeader: undefined,
    hunks: diffHunks(source, edit),
    isGit: true,
    isDelete: edit.removesFile,
  });
}

/** Each of a hunk's lines starts with a space, `-`, `+` or `\`, and has no `\n`. */
export function diffHunks(source: string, edit: FileEdit): StructuredPatchHunk[] {
  const { lines } = indexLines(source);
  const windows: { first: number; end: number; rows: string[] }[] = [];
  for (const { line, removed, added } of lineChanges(source, edit)) {
    let window = windows.at(-1);
    if (!window || line - 1 - window.end > 2 * CONTEXT_LINES) {
      const first = Math.max(0, line - 1 - CONTEXT_LINES);
      window = { first, end: first, rows: [] };
      windows.push(window);
    }
    for (const kept of lines.slice(window.end, line - 1)) window.rows.push(` ${kept}`);
    for (const row of compareLines(removed, added)) window.rows.push(row);
    window.end = line - 1 + removed.length;
  }

  let growth = 0;
  return windows.map(({ first, end, rows }) => {
    const all = rows.concat(lines.slice(end, end + CONTEXT_LINES).map((kept) => ` ${kept}`));
    const oldLines = all.filter((row) => !row.startsWith("+")).length;
    const newLines = all.filter((row) => !row.startsWith("-")).length;
    const newStart = first + 1 + growth;
    growth += newLines - oldLines;
    return { oldStart: first + 1, oldLines, newStart, newLines, lines: all.flatMap(patchRows) };
  });
}

function compareLines(removed: string[], added: string[]): string[] {
  // Aligning is quadratic in the lines that differ, and is only worth it for a small rewrite.
  const parts = diffArrays(removed, added, { maxEditLength: 200 }) ?? [
    { value: removed, removed: true, added: false },
    { value: added, removed: false, added: true },
  ];
  return parts.flatMap((part) => {
    const mark = part.added ? "+" : part.removed ? "-" : " ";
    return part.value.map((line) => mark + line);
  });
}

function patchRows(row: string): string[] {
  return row.endsWith("\n") ? [row.slice(0, -1)] : [row, "\\ No newline at end of file"];
}

function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function indexLines(source: string): LineIndex {
  if (latest?.source !== source) {
    const lineAt = lineFinder(source);
    latest = { source, lines: splitLines(source), starts: lineStarts(source), lineAt };
  }
  return latest;
}

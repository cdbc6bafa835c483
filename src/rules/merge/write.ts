import type { Span } from "../../domain/source.ts";
import {
  blockOf,
  docstringOf,
  parametersOf,
  undecorated,
} from "../../languages/python/codebase/definitions.ts";
import { descendants, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { textBefore } from "../facts/comments.ts";
import type { PythonTest } from "../suite.ts";
import type { NamedColumn } from "./column-names.ts";
import type { Notes } from "./notes.ts";
import type { Members } from "./table.ts";

type Change = Span & { text: string };

const LINE_WIDTH = 88;
const PYTHON_TYPES: Record<string, string> = {
  integer: "int",
  true: "bool",
  false: "bool",
  none: "None",
  dictionary: "dict",
  concatenated_string: "str",
  string: "str",
};

/** The first member under its new name, with a table of all the members' literals above it. */
export function writeMerged(
  members: Members,
  name: string,
  columns: readonly NamedColumn[],
  notes: Notes,
): string {
  const [first] = members;
  const { module, definition } = first;
  const margin = textBefore(module, definition.node.start).replace(/^\uFEFF/, "");
  const bodyMargin = /^[ \t]*/.exec(textBefore(module, blockOf(definition.node).start))?.[0] ?? "";
  const step = bodyMargin.slice(margin.length) || (margin.includes("\t") ? "\t" : "    ");
  const quote = quoteOf(first);

  const rows = members.flatMap((test, row) => {
    const cells = columns
      .flatMap(({ cells }) => cells[row] ?? [])
      .map(({ start, end }) => module.text.slice(start, end));
    const parts = [...cells, `id=${quote}${test.definition.name}${quote}`];
    const lines = wrapRow(parts, step, LINE_WIDTH - (margin + step + step).length);
    return [...(notes.ofRows[row] ?? []), ...lines].map((each) => step + step + each);
  });
  const names = columns.map((column) => `${quote}${column.name}${quote}`);
  const header = names.length > 1 ? `(${names.join(", ")})` : names.join();
  const body = rewrite(first, changesTo(first, name, columns, notes))
    .split(/\r?\n/)
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.trimStart()));
  return [
    "@pytest.mark.parametrize(",
    `${step}${header},`,
    `${step}[`,
    ...rows,
    `${step}],`,
    ")",
    ...body,
    "",
  ].join("\n");
}

/** As Black would: on one line, else the arguments on one line, else one argument a line. */
function wrapRow(parts: readonly string[], step: string, width: number): string[] {
  const together = parts.join(", ");
  if (`pytest.param(${together}),`.length <= width) return [`pytest.param(${together}),`];
  const inner = (step + together).length <= width ? [together] : parts.map((part) => `${part},`);
  return ["pytest.param(", ...inner.map((line) => step + line), "),"];
}

function quoteOf({ definition }: PythonTest): string {
  const quotes = descendants(definition.node).flatMap(({ type, text }) =>
    type === "string_end" && text.length === 1 ? text : [],
  );
  return quotes.length > 0 && !quotes.includes('"') ? "'" : '"';
}

function changesTo(
  test: PythonTest,
  name: string,
  columns: readonly NamedColumn[],
  notes: Notes,
): Change[] {
  const { text } = test.module;
  const bare = undecorated(test.definition.node);
  const docstring =
    docstringOf(bare) === undefined || notes.keepsDocstring ? undefined : blockOf(bare).children[0];
  const dropped = [docstring, ...columns.map(({ replaces }) => replaces)].flatMap(
    (node) => node ?? [],
  );
  const apart = (char: string | undefined) => (/\w/.test(char ?? "") ? " " : "");
  return [
    { ...(field(bare, "name") ?? bare), text: name },
    newParameters(bare, columns),
    ...dropped.map((node) => ({ start: lineBreakBefore(text, node), end: node.end, text: "" })),
    ...notes.moved.map((comment) => ({
      start: trimmedEnd(text, comment.start),
      end: comment.end,
      text: "",
    })),
    ...columns.flatMap(({ name, places, replaces }) =>
      places
        .filter(({ parent }) => !replaces || parent?.parent !== replaces)
        .map(({ start, end }) => ({
          start,
          end,
          text: apart(text[start - 1]) + name + apart(text[end]),
        })),
    ),
  ];
}

function lineBreakBefore(text: string, { start }: Span): number {
  const lineStart = text.lastIndexOf("\n", start);
  return text[lineStart - 1] === "\r" ? lineStart - 1 : lineStart;
}

/** Where the code before a comment ends; for a comment on its own line, the line break before it. */
function trimmedEnd(text: string, start: number): number {
  const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
  return before.trim()
    ? start - (before.length - before.trimEnd().length)
    : lineBreakBefore(text, { start, end: start });
}

function newParameters(bare: Syntax, columns: readonly NamedColumn[]): Change {
  const existing = parametersOf(bare);
  const isAnnotated =
    field(bare, "return_type") || existing.some(({ node }) => node.type === "typed_parameter");
  const added = columns.map(({ name, cells }) =>
    isAnnotated ? `${name}: ${typeOf(cells)}` : name,
  );
  const last = existing.at(-1)?.node;
  const at = last?.end ?? (field(bare, "parameters")?.start ?? 0) + 1;
  return { start: at, end: at, text: [...(last ? [""] : []), ...added].join(", ") };
}

function typeOf(cells: readonly Syntax[]): string {
  const types = cells.map((cell) => {
    const { type } = cell.type === "unary_operator" ? (cell.children[0] ?? cell) : cell;
    return /^r?b/i.test(cell.children[0]?.text ?? "") ? "bytes" : (PYTHON_TYPES[type] ?? type);
  });
  return [...new Set(types)]
    .sort((a, b) => Number(a === "None") - Number(b === "None"))
    .join(" | ");
}

function rewrite({ module, definition: { node } }: PythonTest, changes: readonly Change[]): string {
  let text = textBefore(module, node.start).replace(/^\uFEFF/, "");
  let cursor = node.start;
  for (const change of changes
    .filter(({ start }) => start < node.end)
    .toSorted((a, b) => a.start - b.start)) {
    text += module.text.slice(cursor, change.start) + change.text;
    cursor = change.end;
  }
  return text + module.text.slice(cursor, node.end);
}

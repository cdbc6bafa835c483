import type { NewCode } from "../../domain/finding.ts";
import type { Span } from "../../domain/source.ts";
import { indentOf, lineAround, linesBelow } from "../../languages/lines.ts";
import type { Parse } from "../../languages/parser.ts";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import { parsePython } from "../../languages/python/codebase/parse.ts";
import { type Binding, createModule, type Module } from "../../languages/python/codebase/scope.ts";
import { descendants, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { mayBeTest } from "./found-by-pytest.ts";
import { type ImportItem, itemsOf } from "./import-items.ts";
import { mentionsByName } from "./mentions.ts";

/** New code, parsed as if it were a module in the place of the file that it is meant for. */
export type Snippet = {
  module: Module;
  /** Where the tests start, after the imports. */
  start: number;
  tests: Binding[];
  /** Only those that the tests use. */
  imports: ImportItem[];
};

/** A string says why the code may not go into a test file. */
export function readSnippet(parse: Parse, target: Module, newCode: NewCode): Snippet | string {
  const text = `${[...newCode.imports, newCode.code].join("\n").replaceAll("\r\n", "\n").trimEnd()}\n`;
  const module = createModule(target.codebase, target.path, text, parsePython(parse, text));
  const statements = module.root.children;
  const isIndented = (node: Syntax) => lineAround(text, node.start).start !== node.start;
  // Python ends a line at a lone carriage return, and the parser does not.
  if (!parses(module) || /[\r\0]/.test(text) || statements.some(isIndented))
    return "does not parse";

  const firstTest = statements.findIndex(({ imports }) => !imports);
  const tests = [...module.scope.names.values()].flat().filter(({ source }) => !source);
  const isTest = (each: Binding) =>
    each.kind === "function" && !each.conditional && mayBeTest(each);
  if (firstTest < 0) return "holds no test";
  if (!tests.every(isTest) || tests.length !== statements.length - firstTest)
    return "holds more than tests and their imports";
  if (new Set(tests.map(({ name }) => name)).size < tests.length) return "defines a test twice";

  const imports = statements.flatMap(itemsOf);
  if (imports.some(({ member }) => member === "*")) return "has a star import";
  const lastImport = statements[firstTest - 1];
  return {
    module,
    start: lastImport ? lineAround(text, lastImport.end).end : 0,
    tests,
    imports: imports.filter(({ binds }) => mentionsByName(module).has(binds)),
  };
}

/** The grammar takes a block with nothing in it, which Python does not. */
export function parses({ root, problem }: Pick<Module, "root" | "problem">): boolean {
  const isEmptyBlock = ({ type, children }: Syntax) => type === "block" && children.length === 0;
  return !problem && !descendants(root).some(isEmptyBlock);
}

/** The snippet's tests, indented as `place` is and in its style. Strings keep their every line. */
export function indentedAs(place: Binding, { module, start, tests }: Snippet): string {
  const { text } = place.scope.module;
  const margin = indentOf(lineAround(text, place.node.start).text);
  const from = stepOf(tests[0] as Binding) ?? "    ";
  const to = stepOf(place) ?? (place.scope.owner && stepOf(place.scope.owner)) ?? from;
  const strings: Span[] = descendants(module.root).filter(({ type }) => type === "string");
  const multiline = strings.filter((span) =>
    module.text.slice(span.start, span.end).includes("\n"),
  );
  const lines = Array.from(linesBelow(module.text, start), (line) => ({
    text: line.text,
    isString: multiline.some((span) => span.start < line.start && line.start < span.end),
  }));
  return lines
    .map((line) => {
      if (line.isString) return line.text;
      return line.text.trim() ? margin + restyled(line.text, from, to) : "\n";
    })
    .join("")
    .replace(/^\n+/, "");
}

/** What a definition's body is indented by, unless it stands on the `def` line. */
function stepOf({ scope, node }: Binding): string | undefined {
  const { text } = scope.module;
  const [first = node] = blockOf(node).children;
  const line = lineAround(text, first.start);
  const indent = indentOf(line.text);
  const margin = indentOf(lineAround(text, node.start).text);
  return (line.start + indent.length === first.start && indent.slice(margin.length)) || undefined;
}

function restyled(line: string, from: string, to: string): string {
  let steps = 0;
  while (line.startsWith(from, steps * from.length)) steps++;
  const rest = line.slice(steps * from.length);
  // Part of a step must stay less than a whole one, or two depths would become the same.
  const part = from === to || to === "\t" ? indentOf(rest) : indentOf(rest).slice(0, to.length - 1);
  return to.repeat(steps) + part + rest.slice(indentOf(rest).length);
}

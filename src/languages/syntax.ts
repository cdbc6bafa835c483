import type { Span } from "../domain/source.ts";
import type { Declaration, Readers, Source, Suite } from "./definition.ts";
import type { Node } from "./parser.ts";

const TITLE_LENGTH = 200;
const QUOTED = /^[rs]?("""|'''|["'`])((?:\\.|(?!\1)[^\\])*)\1$/s;

export const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;

/** A suite with no name of its own, such as a loop or a namespace. */
export const group = (): Suite => ({});

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function fieldText(node: Node | null | undefined, name: string): string {
  return field(node, name)?.text ?? "";
}

export function isComment(node: Node): boolean {
  return node.type.endsWith("comment");
}

/** The named children, less comments. */
export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !isComment(child)) ?? [];
}

export function childOfType(node: Node | null | undefined, type: string): Node | undefined {
  return node?.namedChildren.find((child) => child.type === type);
}

export function ancestor(node: Node, types: readonly string[]): Node | undefined {
  let above = node.parent;
  while (above && !types.includes(above.type)) above = above.parent;
  return above ?? undefined;
}

/** Gives several node types the same reader. */
export function each<T, S = Source>(
  types: readonly string[],
  reader: Readers<T, S>[string],
): Readers<T, S> {
  return Object.fromEntries(types.map((type) => [type, reader]));
}

/** Each node that `readers` can read, in source order, with its reader. */
export function* readable<T, S>(root: Node, readers: Readers<T, S>, source: S) {
  for (const node of root.descendantsOfType(Object.keys(readers))) {
    if (node.isNamed) yield { node, read: () => readers[node.type]?.(node, source) };
  }
}

/** A string's content, or other code as it is written, on one short line. */
export function titleOf(code: string): string {
  const start = code.slice(0, 10 * TITLE_LENGTH);
  const content = QUOTED.exec(start)?.[2] ?? start;
  const line = content.replace(/\\(["'`\\])/g, "$1").replace(/\s+/g, " ");
  return [...line.trim()].slice(0, TITLE_LENGTH).join("");
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The last part of a dotted or scoped name, less any arguments. */
export function lastName(code: string): string {
  return wordsIn(code.split(/[(<[]/, 1)[0] ?? "").at(-1) ?? "";
}

/** A name that holds throughout the block around `statement`, and goes with that statement. */
export function declared(name: Node, statement: Node, words?: readonly string[]): Declaration {
  return { name, statement, words, scope: spanOf(statement.parent ?? statement) };
}

/** A mask that turns each match into spaces, and keeps its line ends. */
export function blanking(pattern: RegExp): (text: string) => string {
  return (text) => text.replace(pattern, (code) => code.replace(/[^\r\n]/g, " "));
}

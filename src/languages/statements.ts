import { anyOf } from "../domain/patterns.ts";
import type { Span } from "../domain/source.ts";
import type { Language } from "./definition.ts";
import type { Node } from "./parser.ts";
import { isComment } from "./syntax.ts";

/** Comments that speak of the file or of a region, and not of the statement below them. */
const DIRECTIVE = anyOf(
  [
    /^\W*(?:(?:end)?region\b|MARK:|copyright|SPDX)/,
    // For the compiler or the runner.
    /^\W*(?:go:|\+build|!|@ts-nocheck|@flow|@\w+-environment|frozen_string|<reference)/,
    // For a linter or a formatter.
    /^\W*(?:eslint-(?:en|dis)able(?!-)|rubocop:|clang-format)/,
  ],
  "i",
);

/** A statement's span with its attributes, and its cut with the comments that touch it too. */
export function extentOf(
  statement: Node,
  language: Language,
  text: string,
  last = statement,
): { span: Span; cut: Span } {
  let first = statement;
  for (let above = before(statement); above; above = before(above)) {
    if (language.isAttribute?.(above)) first = above;
    else if (!isComment(above)) break;
  }

  let top = first;
  for (let above = before(top); above && describes(above, top, text); above = before(top))
    top = above;

  const end = endOf(last, text);
  const after = last.nextSibling;
  const trailing = after && isComment(after) && !text.slice(end, after.startIndex).includes("\n");
  return {
    span: { start: first.startIndex, end },
    cut: { start: top.startIndex, end: trailing ? endOf(after, text) : end },
  };
}

/** Some grammars put the comment above a block's first statement outside the block. */
function before(node: Node): Node | null {
  const { previousNamedSibling, parent } = node;
  if (previousNamedSibling || parent?.startIndex !== node.startIndex) return previousNamedSibling;
  const outside = parent.previousSibling;
  return outside && isComment(outside) ? outside : null;
}

function describes(comment: Node, below: Node, text: string): boolean {
  if (!isComment(comment) || DIRECTIVE.test(comment.text)) return false;
  const lineStart = text.lastIndexOf("\n", comment.startIndex) + 1;
  return (
    text.slice(lineStart, comment.startIndex).trim() === "" &&
    /^[ \t]*(?:\r?\n[ \t]*)?$/.test(text.slice(endOf(comment, text), below.startIndex))
  );
}

function endOf(node: Node, text: string): number {
  // In JavaScript without semicolons, one at the start of a line guards the next statement.
  const guard = node.lastChild;
  const previous = guard?.type === ";" ? guard.previousSibling : null;
  if (guard && previous && previous.endPosition.row < guard.startPosition.row) {
    let code: Node = previous;
    while (isComment(code) && code.previousSibling) code = code.previousSibling;
    if (/^[([`]/.test(text.charAt(guard.endIndex))) return code.endIndex;
  }
  return node.startIndex + text.slice(node.startIndex, node.endIndex).trimEnd().length;
}

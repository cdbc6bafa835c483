import { memoizeWeakly } from "../../domain/memo.ts";
import type { Span } from "../../domain/source.ts";
import type { Binding, Module } from "../../languages/python/codebase/scope.ts";
import { lineAt } from "../../languages/python/codebase/test-cases.ts";

export type Comment = Span & { text: string; line: number; ownsLine: boolean };

const commentsByLine = memoizeWeakly((module: Module): Map<number, Comment> => {
  const comments = module.comments.map(({ start, end }) => ({
    start,
    end,
    text: module.text.slice(start, end).trimEnd(),
    line: lineAt(module, start),
    ownsLine: textBefore(module, start).trim() === "",
  }));
  return new Map(comments.map((comment) => [comment.line, comment]));
});

/** What stands on the same line before an offset. */
export function textBefore({ text }: Module, offset: number): string {
  return offset === 0 ? "" : text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}

/** Every comment line directly above a statement, even a heading that is about more than it. */
export function commentsAbove(module: Module, node: Span): Comment[] {
  const column = textBefore(module, node.start).length;
  const found: Comment[] = [];
  for (let line = lineAt(module, node.start) - 1; ; line--) {
    const comment = commentsByLine(module).get(line);
    if (!comment?.ownsLine || textBefore(module, comment.start).length > column)
      return found.reverse();
    found.push(comment);
  }
}

/** The comment lines between a statement and the code before it, across blank lines too. */
export function commentsBefore(module: Module, node: Span): Comment[] {
  const column = textBefore(module, node.start).length;
  const found: Comment[] = [];
  for (let offset = node.start - 1; offset >= 0; offset--) {
    if (/\s/.test(module.text.charAt(offset))) continue;
    const comment = commentsByLine(module).get(lineAt(module, offset));
    if (!comment?.ownsLine || textBefore(module, comment.start).length > column) break;
    found.push(comment);
    offset = comment.start;
  }
  return found.reverse();
}

/** The comments on a definition's lines, and the deeper indented ones that trail its body. */
export function commentsWithin({ scope: { module }, node }: Binding): Comment[] {
  const column = textBefore(module, node.start).length;
  const found = commentsBetween(module, node);
  for (let line = lineAt(module, node.end - 1) + 1; ; line++) {
    const comment = commentsByLine(module).get(line);
    if (!comment?.ownsLine || textBefore(module, comment.start).length <= column) return found;
    found.push(comment);
  }
}

export function commentsBetween(module: Module, { start, end }: Span): Comment[] {
  const found: Comment[] = [];
  for (let line = lineAt(module, start), last = lineAt(module, end - 1); line <= last; line++) {
    const comment = commentsByLine(module).get(line);
    if (comment) found.push(comment);
  }
  return found;
}

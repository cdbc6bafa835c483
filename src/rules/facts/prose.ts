import { memoizeWeakly } from "../../domain/memo.ts";
import { blockOf, docstringOf, doesNothing } from "../../languages/python/codebase/definitions.ts";
import type { Binding, Module } from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  type Comment,
  commentsAbove,
  commentsBefore,
  commentsBetween,
  commentsWithin,
} from "./comments.ts";

/** What people wrote about a definition and the classes around it: names, docstrings and comments. */
export const proseOf = memoizeWeakly((definition: Binding): string => {
  const { name, node, kind, scope } = definition;
  const members = blockOf(node).children;
  const [firstMember = node] = members;
  // A class's other comments are about its members.
  const within =
    kind === "class"
      ? commentsBetween(scope.module, { start: node.start, end: firstMember.start })
          .filter(({ ownsLine }) => !ownsLine)
          .concat(looseComments(scope.module, members))
      : commentsWithin(definition);
  const comments = [...commentsBefore(scope.module, node), ...within].map(({ text }) => text);
  return [name, docstringOf(node), ...comments, scope.owner && proseOf(scope.owner)].join("\n");
});

/** A file's docstring and the comments that head it, apart from those on its first definition. */
export const headingOf = memoizeWeakly((module: Module): string => {
  const { children } = module.root;
  const first = children.find((statement) => !doesNothing(statement));
  const [own] = first && isDefinition(first) ? commentsAbove(module, first) : [];
  const loose = looseComments(module, children).map(({ text }) => text);
  return [module.text.slice(0, (own ?? first)?.start), ...loose].join("\n");
});

/** Those that a blank line sets apart from the first definition, and so may be about them all. */
function looseComments(module: Module, statements: readonly Syntax[]): Comment[] {
  const first = statements.find(isDefinition);
  if (!first) return [];
  const own = new Set(commentsAbove(module, first));
  return commentsBefore(module, first).filter((comment) => !own.has(comment));
}

function isDefinition({ type }: Syntax): boolean {
  return type.endsWith("_definition");
}

import { memoizeWeakly } from "../../domain/memo.ts";
import { blockOf, docstringOf } from "../../languages/python/codebase/definitions.ts";
import type { Binding, Module } from "../../languages/python/codebase/scope.ts";
import { commentsAbove, commentsBetween, commentsWithin } from "./comments.ts";

/** What people wrote about a definition and the classes around it: names, docstrings and comments. */
export const proseOf = memoizeWeakly((definition: Binding): string => {
  const { name, node, kind, scope } = definition;
  const [firstMember = node] = blockOf(node).children;
  // A class's other comments are about its members.
  const within =
    kind === "class"
      ? commentsBetween(scope.module, { start: node.start, end: firstMember.start }).filter(
          ({ ownsLine }) => !ownsLine,
        )
      : commentsWithin(definition);
  const comments = [...commentsAbove(scope.module, node), ...within].map(({ text }) => text);
  return [name, docstringOf(node), ...comments, scope.owner && proseOf(scope.owner)].join("\n");
});

/** The comments before a file's first statement, unless they belong to a definition there. */
export const headingOf = memoizeWeakly((module: Module): string => {
  const [first] = module.root.children;
  const [own] = first?.type.endsWith("_definition") ? commentsAbove(module, first) : [];
  return module.text.slice(0, (own ?? first)?.start);
});

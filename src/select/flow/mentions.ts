import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { ancestors, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { isInAnnotation } from "../compare/fingerprint.ts";
import { isDocstring, isStatement, nodeAt } from "../compare/statements.ts";
import type { Sieve } from "./word-search.ts";
import type { Site, World } from "./world.ts";

export type Mention = Site & {
  role: "name" | "attribute" | "import" | "definition" | "string" | "docstring";
  /** In an annotation, which only code that inspects the definition looks at. */
  annotates: boolean;
};

/** Where a word stands in the recorded code. Comments and keyword names are left out. */
export function mentionsOf(world: World, word: string, sieve?: Sieve): Mention[] {
  return world.search(word, sieve).flatMap(({ path, offsets }) => {
    const module = world.before.module(path);
    if (!module) return [];
    world.effort.spent += offsets.length;
    const mentionAt = mentionsIn(module);
    return offsets.map(mentionAt).filter((mention) => mention !== undefined);
  });
}

const mentionsIn = memoizeWeakly((module: Module) =>
  memoize((offset: number): Mention | undefined => {
    const node = nodeAt(module.root, offset);
    // In a tree with errors, what looks like nothing may be a use.
    const role = roleOf(node) ?? (module.problem ? "name" : undefined);
    return role && { module, node, role, annotates: isInAnnotation(node) };
  }),
);

function roleOf(node: Syntax): Mention["role"] | undefined {
  const statement = ancestors(node).find(isStatement);
  if (node.type === "string_content")
    return statement && isDocstring(statement) ? "docstring" : "string";
  // A word between a node's children is in a comment.
  if (node.children.length > 0 || node.type === "module") return undefined;
  if (statement?.imports) return "import";
  // The patterns of `match` hold dotted names too.
  if (node.field === "attribute" || node.text.includes(".")) return "attribute";
  if (node.field !== "name") return "name";
  if (node.parent?.type.endsWith("_definition")) return "definition";
  return node.parent?.type === "keyword_argument" ? undefined : "name";
}

/** Strings from which a name may be put together, such as the `"visit_"` of `visit_Call`. */
export function fragmentsOf(world: World, name: string): Mention[] {
  const seams = [...name.matchAll(/(?<=[^_]_)(?=[^_])|(?<=[a-z])(?=[A-Z])/g)].map(
    ({ index }) => index,
  );
  const quoted = (fragment: string, before: RegExp, after: RegExp) =>
    mentionsOf(world, fragment, (_, text, at) => {
      const end = at + fragment.length;
      return (
        before.test(text.slice(Math.max(at - 1, 0), at)) && after.test(text.slice(end, end + 4))
      );
    }).filter(({ module, node, role }) => {
      const statement = ancestors(node).find(isStatement);
      return (
        role === "string" &&
        !/^__(slots|all)__/.test(module.text.slice(statement?.start, node.start))
      );
    });
  return seams.flatMap((seam) => [
    ...quoted(name.slice(0, seam), /["']/, name[seam - 1] === "_" ? /^["'{%]/ : /^([{%]|["'] ?\+)/),
    ...(name[seam - 1] === "_" ? quoted(name.slice(seam - 1), /["'}]/, /^["']/) : []),
  ]);
}

/** The call of which this expression is an argument, by position or by keyword. */
export function callTaking(expression: Syntax): Syntax | undefined {
  const argument = expression.parent?.type === "keyword_argument" ? expression.parent : expression;
  const call = argument.parent?.type === "argument_list" ? argument.parent.parent : undefined;
  return call?.type === "call" ? call : undefined;
}

/** The `a.b` for the `b` in it; any other node is its own expression. */
export function expressionAt(node: Syntax): Syntax {
  return node.field === "attribute" && node.parent ? node.parent : node;
}

/** Assigning to a name, or giving it to a parameter, is no use of it. */
export function isBeingBound({ field, parent }: Syntax): boolean {
  if (parent?.type === "assignment") return field === "left";
  return /parameters?$/.test(parent?.type ?? "") && field !== "value";
}

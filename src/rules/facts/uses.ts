import { memoizeWeakly } from "../../domain/memo.ts";
import { blockOf, parametersOf } from "../../languages/python/codebase/definitions.ts";
import {
  resolveName,
  type Target,
  visibleBindings,
} from "../../languages/python/codebase/names.ts";
import {
  type Binding,
  type Scope,
  scopeOf,
  unpacked,
  writtenBy,
} from "../../languages/python/codebase/scope.ts";
import {
  descendants,
  field,
  opensScope,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";

/** A definition, or any other statement, with the scope in which it runs. */
export type Code = Binding | { scope: Scope; node: Syntax };

/** A name that some code mentions, with the attributes that directly follow it. */
export type Use = {
  node: Syntax;
  parts: string[];
  /** What binds the first part. */
  bindings: Binding[];
  /** Undefined for the code's own variables and parameters. */
  target?: Target;
};

export const usesOf = memoizeWeakly((code: Code): Use[] => {
  const isFunction = "kind" in code && code.kind === "function";
  const inner = isFunction ? scopeOf(code) : undefined;
  const body = blockOf(code.node);
  return descendants(code.node, ({ imports }) => !imports)
    .filter(isNameUse)
    .map((node) => {
      const scope = inner && node.start >= body.start ? inner : code.scope;
      const parts = partsFrom(node);
      const bindings = visibleBindings(scope, node.text);
      const isOwn = bindings.some((binding) => binding.scope === inner && !binding.source);
      return { node, parts, bindings, target: isOwn ? undefined : resolveName(scope, parts) };
    });
});

function isNameUse(node: Syntax): boolean {
  if (node.type !== "identifier" || node.field === "attribute") return false;
  if (node.field === "name") return node.parent?.type === "named_expression";
  // An annotation's names sit one level further down than the parameter's own.
  return !/^(parameters|typed_parameter)$/.test(node.parent?.type ?? "");
}

function partsFrom(name: Syntax): string[] {
  const parts = [name.text];
  for (let next = name.parent; next?.type === "attribute"; next = next.parent) {
    parts.push(next.children[1]?.text ?? "");
  }
  return parts;
}

/** The names that the code binds at any depth: in comprehensions, lambdas and inner functions too. */
export const namesBoundWithin = memoizeWeakly(({ node }: Code): Set<string> => {
  const bound = descendants(node).flatMap((each) => {
    if (each.type === "for_in_clause") return unpacked(each.children[0]).map(({ text }) => text);
    if (opensScope(each))
      return [field(each, "name")?.text, ...parametersOf(each).map(({ name }) => name)];
    return each.type === "global_statement" ? [] : writtenBy(each).map(({ text }) => text);
  });
  return new Set(bound.flatMap((name) => name || []));
});

/** The project's definitions that the code mentions. */
export const dependenciesOf = memoizeWeakly((code: Code): Binding[] => [
  ...new Set(
    usesOf(code).flatMap(({ target }) => (target?.kind === "defined" ? target.bindings : [])),
  ),
]);

export function isTestCode({ scope: { module } }: Code): boolean {
  return module.codebase.isTestCode(module.path);
}

/** The code, then the helpers and constants in test code that it needs, however indirectly. */
export const withHelpers = memoizeWeakly((code: Code): Code[] => {
  const found = new Set([code]);
  for (const next of found) {
    for (const dependency of dependenciesOf(next))
      if (isTestCode(dependency)) found.add(dependency);
  }
  return [...found];
});

export function sourceOf({ scope, node }: Code): string {
  return scope.module.text.slice(node.start, node.end);
}

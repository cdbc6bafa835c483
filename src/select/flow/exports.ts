import type { ProjectPath } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { parametersOf, statementsOf } from "../../languages/python/codebase/definitions.ts";
import { isLiteral, stringValue } from "../../languages/python/codebase/literals.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { calledName, field } from "../../languages/python/codebase/syntax.ts";
import { offsetsOf } from "./word-search.ts";
import type { World } from "./world.ts";

/** The names in a module's `__all__`. Undefined unless that is one literal list. */
export const exportsOf = memoizeWeakly((module: Module): string[] | undefined => {
  const [binding, other] = module.scope.names.get("__all__") ?? [];
  const isList = !other && /^(list|tuple|expression_list)$/.test(binding?.value?.type ?? "");
  const names =
    isList && !/__all__\s*\./.test(module.text)
      ? binding?.value?.children.map(stringValue)
      : undefined;
  return names?.every((name) => name !== undefined) ? names : undefined;
});

/** Whether `import *` may take this name from the module, as it was or as it is. */
export function isExported(world: World, path: ProjectPath, name: string): boolean {
  return [world.before.module(path), world.after.module(path)].some((module) => {
    if (!module || module.problem) return true;
    // A decorator such as `@public` may add the name.
    if (module.scope.names.get(name)?.some(({ node }) => node.type === "decorated_definition"))
      return true;
    const mentions = offsetsOf("__all__", module.text).length;
    if (mentions === 0) return !name.startsWith("_");
    return mentions > 1 || editsExports(world) || (exportsOf(module)?.includes(name) ?? true);
  });
}

/** Whether any code may add to the `__all__` of another module. */
const editsExports = memoizeWeakly(
  (world: World) =>
    world.search("__all__", (_, text, at) =>
      /^(["']|\.__all__(\.|\s*\+?=))/.test(text.slice(at - 1, at + 20)),
    ).length > 0,
);

/** The names that a module's first `__getattr__` answers for. Undefined if that may be any. */
export function newlyAnswered({ before, after }: World, path: ProjectPath): string[] | undefined {
  if (before.module(path)?.scope.names.has("__getattr__")) return [];
  const [binding, other] = after.module(path)?.scope.names.get("__getattr__") ?? [];
  if (binding?.node.type !== "function_definition" || other) return undefined;
  const statements = statementsOf(binding.node).filter(({ imports }) => !imports);
  const refusal = statements.pop();
  const refuses =
    refusal?.type === "raise_statement" && calledName(refusal.children[0]) === "AttributeError";
  const asked = parametersOf(binding.node)[0]?.name;
  const names = statements.flatMap((statement) => {
    const condition = field(statement, "alternative") ? undefined : field(statement, "condition");
    const [subject, given, more] = condition?.children ?? [];
    if (!given || more || subject?.text !== asked) return [undefined];
    if (condition?.tokens[0] === "==") return [stringValue(given)];
    return condition?.tokens[0] === "in" && isLiteral(given) && given.type !== "string"
      ? given.children.map(stringValue)
      : [undefined];
  });
  return refuses && names.every((name) => name !== undefined) ? names : undefined;
}

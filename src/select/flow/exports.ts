import type { ProjectPath } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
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
export function isExported({ before, after }: World, path: ProjectPath, name: string): boolean {
  return [before.module(path), after.module(path)].some((module) => {
    if (!module || module.problem) return true;
    if (!module.text.includes("__all__")) return !name.startsWith("_");
    return exportsOf(module)?.includes(name) ?? name !== "__all__";
  });
}

import { isSuiteFile } from "../../config/pytest-config.ts";
import { groupBy } from "../../domain/collections.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { isFixture, lineageOf } from "../../languages/python/codebase/classes.ts";
import type { Codebase } from "../../languages/python/codebase/codebase.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { isFoundByPytest, mayBeTest } from "./found-by-pytest.ts";
import { filesOf, type ImportItem, loadTimeImports } from "./import-items.ts";
import { isReflective, mentionsByName } from "./mentions.ts";
import { referencesTo } from "./other-files.ts";
import { isRemoved, type Removal } from "./removal.ts";
import { actsOnLoad, effectsOf } from "./side-effects.ts";

/** Whether the removal leaves a test module with no test, and with nothing that others need. */
export function leavesNothingOfUse(removal: Removal): boolean {
  const { module, inline, replaced } = removal;
  const { scope, codebase } = module;
  if (inline || replaced.size > 0 || !isSuiteFile(codebase.config, module.path)) return false;
  const staysAsTest = (binding: Binding) => !isRemoved(removal, binding.node) && isTest(binding);
  for (const bindings of scope.names.values()) if (bindings.some(staysAsTest)) return false;

  const remaining = module.root.children.filter((node) => !isRemoved(removal, node));
  const imports = loadTimeImports(module).filter((item) => !removal.items.has(item));
  // A name that was taken from a module shows why it was imported. A bare import may be for others.
  const isOnlyLoader = (item: ImportItem) =>
    !(item.member && mentionsByName(module).has(item.binds)) &&
    effectsOf(module, item).length > 0 &&
    filesOf(module, item).some((path) => (suiteImporters(codebase).get(path)?.length ?? 0) < 2);
  return (
    scope.starImports.length === 0 &&
    !module.text.includes(">>>") &&
    !isReflective(module) &&
    referencesTo(module).length === 0 &&
    !remaining.some((node) => actsOnLoad(module, node)) &&
    !imports.some(isOnlyLoader)
  );
}

function isTest(binding: Binding): boolean {
  if (/^(pytest_plugins|load_tests|__test__)$/.test(binding.name)) return true;
  if (!binding.source) return binding.kind === "class" ? isTestClass(binding) : mayBeTest(binding);
  const target = resolveName(binding.scope, [binding.name]);
  if (target.kind === "defined")
    return isFoundByPytest(binding) && !target.bindings.some(isFixture);
  return mayBeTest(binding) && !/^Test(Case|Client)$/.test(binding.name);
}

/** A base from outside the project may be a `TestCase` under any name. */
const isTestClass = memoizeWeakly(
  (owner: Binding): boolean =>
    mayBeTest(owner) || lineageOf(owner).outsideBases.some((name) => name.includes(".")),
);

/** For each of the project's files, the test modules and conftests that import it directly. */
const suiteImporters = memoizeWeakly((codebase: Codebase) => {
  const modules = codebase.tree.paths
    .filter((path) => path.endsWith(".py") && codebase.isTestCode(path))
    .flatMap((path) => codebase.module(path) ?? []);
  const loaded = modules.flatMap((module) => [
    ...new Set(loadTimeImports(module).flatMap((item) => filesOf(module, item))),
  ]);
  return groupBy(loaded, (path) => path);
});

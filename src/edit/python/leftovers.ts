import { matchesName } from "../../config/pytest-config.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { lineAround } from "../../languages/lines.ts";
import { isFixture, lineageOf, membersOf } from "../../languages/python/codebase/classes.ts";
import { conftestsOf } from "../../languages/python/codebase/codebase.ts";
import { looksLikeTestClass } from "../../languages/python/codebase/collection.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import {
  type Binding,
  type Module,
  type Scope,
  scopeOf,
} from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  descendants,
  expressionOf,
  field,
  keywordArgument,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { ownsItsLines } from "../../languages/python/extent.ts";
import { filesOf, type ImportItem, isForTyping, itemsOf, loadTimeImports } from "./import-items.ts";
import { isReflective, type Mention, mentionsByName, mentionsIn } from "./mentions.ts";
import { mentionsAround, namesUsedElsewhere, referencesTo } from "./other-files.ts";
import { actsOnLoad, effectsOf } from "./side-effects.ts";

/** What an edit takes out of a module. A statement may lie inside another of the set. */
export type Removal = {
  module: Module;
  /** The module holds production code too, so of its leftovers only imports go. */
  inline: boolean;
  /** Its tests that use an installed plugin's fixture, which may ask for any fixture here. */
  pluginUsers: readonly Syntax[];
  statements: Set<Syntax>;
  /** Single names of import statements. */
  items: Set<ImportItem>;
  /** The names that the edit's new code uses. */
  newlyUsed: ReadonlySet<string>;
  /** The tests among `statements` whose place new code takes. */
  replaced: ReadonlySet<Syntax>;
};

/** Names that pytest, unittest or a plugin looks up by itself. */
const LOOKED_UP =
  /^(pytest\w*|set_?up\w*|tear_?down\w*|load_tests|run|__\w+__|anyio_backend\w*|event_loop\w*|django_db_\w+|vcr\w*|celery_\w+|browser_\w+_args|base_url)$/i;
const BASES_WITHOUT_TESTS = /^(unittest|django\.test|rest_framework\.test)\./;

/** Adds to a removal of `tests` the classes that it empties, and all that only they used. */
export function addLeftovers(removal: Removal, tests: readonly Binding[]): void {
  const { module, statements } = removal;
  let batch = tests;
  while (batch.length > 0) {
    const owners = new Set(batch.flatMap(({ scope }) => scope.owner ?? []));
    const emptied = [...owners].filter((owner) => isEmptied(removal, owner));
    for (const { node } of emptied) statements.add(node);

    const used = new Set(isReflective(module) ? [] : batch.flatMap(bindingsUsedBy));
    const orphans: Binding[] = [];
    for (const binding of used) if (removeIfOrphan(removal, binding)) orphans.push(binding);
    const guards = [...batch, ...orphans].flatMap((each) => removeEmptiedGuard(removal, each));
    batch = [...emptied, ...orphans, ...guards];
  }
}

export function isRemoved({ statements }: Removal, node: Syntax): boolean {
  return statements.has(node) || ancestors(node).some((outer) => statements.has(outer));
}

/** Whether pytest finds this by itself, so that it is in use though nothing names it. */
export function isFoundByPytest(binding: Binding): boolean {
  const { codebase, path } = binding.scope.module;
  if (binding.source) {
    const target = resolveName(binding.scope, [binding.name]);
    const origins = target.kind === "defined" ? target.bindings : [];
    // pytest goes by the name in the importing module, whatever file the thing comes from.
    return origins.some(
      (origin) =>
        !origin.source &&
        (isFoundByPytest(origin) ||
          (origin.kind !== "variable" && mayBeTest(origin, binding.name))),
    );
  }
  if (isFixture(binding)) {
    const has = (keyword: string) =>
      decoratorsOf(binding.node).some((call) => keywordArgument(call, keyword));
    return has("autouse") || has("name") || LOOKED_UP.test(binding.name);
  }
  return codebase.isTestCode(path) && (LOOKED_UP.test(binding.name) || mayBeTest(binding));
}

export function mayBeTest(binding: Binding, name = binding.name): boolean {
  const { pythonFunctions, pythonClasses } = binding.scope.module.codebase.config;
  if (binding.kind === "class") return looksLikeTestClass(binding, name);
  const patterns = [...pythonFunctions, ...pythonClasses, "test", "runTest"];
  return !isFixture(binding) && matchesName(patterns, name);
}

function bindingsUsedBy({ scope, node }: Binding): Binding[] {
  if (node.imports) return [];
  const scopes = [scope];
  for (let inner = scope; inner.owner; inner = inner.owner.scope) scopes.push(inner.owner.scope);
  return mentionsIn(scope.module, node).flatMap((mention) =>
    scopes
      .flatMap(({ names }) => names.get(mention.name) ?? [])
      .filter((binding) => refersTo(mention, binding)),
  );
}

function refersTo({ kind }: Mention, { scope, node, source }: Binding): boolean {
  if (kind === "name" || scope.owner) return true;
  // `format="json"` is no use of `import json`.
  const isOutside = source && itemsOf(node).every((item) => !filesOf(scope.module, item)[0]);
  return kind === "quoted" && !isOutside;
}

function isUsed(removal: Removal, binding: Binding): boolean {
  const { module, newlyUsed } = removal;
  const { name } = binding;
  const elsewhere = namesUsedElsewhere(module);
  const isLive = (mention: Mention) =>
    refersTo(mention, binding) &&
    !ancestors(mention.node).includes(binding.node) &&
    !isRemoved(removal, mention.node);
  return (
    newlyUsed.has(name) ||
    elsewhere.has(name) ||
    elsewhere.has("*") ||
    (mentionsByName(module).get(name) ?? []).some(isLive)
  );
}

function isEmptied(removal: Removal, owner: Binding): boolean {
  const { module, replaced } = removal;
  const staysAsTest = (member: Binding) =>
    replaced.has(member.node) || (mayBeTest(member) && !isRemoved(removal, member.node));
  if (isRemoved(removal, owner.node)) return false;
  for (const members of membersOf(owner).values()) if (members.some(staysAsTest)) return false;
  const remains = (node: Syntax) => !removal.statements.has(node);
  return (
    lineageOf(owner).outsideBases.every((name) => BASES_WITHOUT_TESTS.test(name)) &&
    scopeOf(owner).starImports.length === 0 &&
    !actsOnLoad(module, owner.node, remains) &&
    !isReflective(module) &&
    !isUsed(removal, owner)
  );
}

function removeIfOrphan(removal: Removal, binding: Binding): boolean {
  const { module } = removal;
  const { node } = binding;
  if (isRemoved(removal, node) || isUsed(removal, binding)) return false;
  if (!ownsItsLines(module, node) || ancestors(node).some(isCompound)) return false;
  if (isFoundByPytest(binding) || mayBeReachedUnseen(removal, binding)) return false;
  if (node.imports) return removeImport(removal, binding);
  if (removal.inline) return false;

  const assignment = expressionOf(node);
  const isPlain =
    node.type.endsWith("_definition") ||
    (!!binding.value && binding.value.parent === assignment && binding.value.type !== "assignment");
  if (!isPlain || binding.scope.names.get(binding.name)?.length !== 1) return false;
  if (actsOnLoad(module, node)) return false;
  removal.statements.add(node);
  const docstring = assignment && attributeDocstrings(node.parent as Syntax).get(node);
  if (docstring && ownsItsLines(module, docstring)) removal.statements.add(docstring);
  return true;
}

/** The string that directly follows a statement of the block, by that statement. */
const attributeDocstrings = memoizeWeakly(
  ({ children }: Syntax) =>
    new Map(
      children.flatMap((node, index) =>
        expressionOf(node)?.type === "string" ? [[children[index - 1], node] as const] : [],
      ),
    ),
);

/** What stands in a `try` or a loop is there for more than its name. */
function isCompound({ type }: Syntax): boolean {
  return /^(try|for|while|with|match)_statement$/.test(type);
}

function mayBeReachedUnseen(removal: Removal, binding: Binding): boolean {
  const { module } = removal;
  const { name, scope } = binding;
  const target = resolveName(scope, [name]);
  const around = mentionsAround(module, name);
  if (target.kind === "defined" && target.bindings.some(isFixture)) {
    const configured = JSON.stringify(module.codebase.config.section.usefixtures ?? "");
    const stays = (test: Syntax) => removal.replaced.has(test) || !isRemoved(removal, test);
    return (
      removal.pluginUsers.some(stays) ||
      // Another file may load this one as a plugin, which serves its fixtures to every test.
      referencesTo(module).length > 0 ||
      around.length > 0 ||
      configured.includes(name) ||
      mentionsByName(module).has("getfixturevalue")
    );
  }
  // A hook or fixture may read it from `request.module` or `request.cls`.
  if (!binding.source && around.some(({ kind }) => kind !== "name")) return true;
  return isOpenClass(removal, scope, binding);
}

/** Code that cannot be seen from here may use the members of a base, a subclass or a mixin. */
function isOpenClass(removal: Removal, { owner }: Scope, member: Binding): boolean {
  if (!owner) return false;
  const { classes, outsideBases } = lineageOf(owner);
  const isKnown = (base: string) => base.startsWith("unittest.") && member.kind === "function";
  return (
    classes.length > 1 ||
    !outsideBases.every(isKnown) ||
    mentionsByName(removal.module).has("getattr") ||
    isUsed(removal, owner)
  );
}

function removeImport(removal: Removal, { node, name }: Binding): boolean {
  const { module, items } = removal;
  const dropped = itemsOf(node).filter((item) => item.binds === name && !items.has(item));
  const isPinned = (item: ImportItem) =>
    [node, item.node].some(({ start }) =>
      /#.*\b(noqa|unused-import)/.test(lineAround(module.text, start).text),
    );
  const stays = (item: ImportItem) => !items.has(item) && !dropped.includes(item);
  if (dropped.length === 0 || dropped.some(isPinned)) return false;
  if (!ancestors(node).some(isForTyping) && losesEffect(module, dropped, stays)) return false;
  for (const item of dropped) items.add(item);
  if (!itemsOf(node).some(stays)) removal.statements.add(node);
  return true;
}

/** Whether some module with side effects would no longer be loaded before this file's tests. */
function losesEffect(
  module: Module,
  dropped: readonly ImportItem[],
  stays: (item: ImportItem) => boolean,
): boolean {
  const lost = new Set(dropped.flatMap((item) => effectsOf(module, item)));
  for (const importer of lost.size > 0
    ? [module, ...conftestsOf(module.codebase, module.path)]
    : []) {
    for (const item of loadTimeImports(importer).filter(stays)) {
      for (const path of effectsOf(importer, item)) lost.delete(path);
    }
  }
  return lost.size > 0;
}

/** An `if` with no `else` goes with the last thing in it. Returns it as one more removed binding. */
function removeEmptiedGuard(removal: Removal, binding: Binding): Binding[] {
  const block = binding.node.parent;
  const guard = block?.parent;
  if (guard?.type !== "if_statement" || field(guard, "alternative")) return [];
  const isGone = (node: Syntax) => removal.statements.has(node) && !removal.replaced.has(node);
  const bindsName = descendants(field(guard, "condition") ?? guard).some(
    ({ type }) => type === "named_expression",
  );
  if (isRemoved(removal, guard) || bindsName || !block?.children.every(isGone)) return [];
  removal.statements.add(guard);
  return [{ ...binding, node: guard }];
}

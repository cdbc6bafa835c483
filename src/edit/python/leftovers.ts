import { memoizeWeakly } from "../../domain/memo.ts";
import { lineAround } from "../../languages/lines.ts";
import { lineageOf, membersOf } from "../../languages/python/codebase/classes.ts";
import { conftestsOf } from "../../languages/python/codebase/codebase.ts";
import { type Binding, type Module, scopeOf } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  descendants,
  expressionOf,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { ownsItsLines } from "../../languages/python/extent.ts";
import { isFoundByPytest, mayBeTest } from "./found-by-pytest.ts";
import { type ImportItem, isForTyping, itemsOf, loadTimeImports } from "./import-items.ts";
import { isUsed, mayBeReachedUnseen, refersTo } from "./in-use.ts";
import { isReflective, mentionsIn } from "./mentions.ts";
import { isRemoved, type Removal } from "./removal.ts";
import { actsOnLoad, effectsOf } from "./side-effects.ts";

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

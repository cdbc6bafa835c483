import { memoizeWeakly } from "../../domain/memo.ts";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import { isLiteral } from "../../languages/python/codebase/literals.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  dottedName,
  field,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { isStatement, nameOf, nodeAt } from "../compare/statements.ts";
import { withCallees } from "./hidden-writes.ts";
import { offsetsOf } from "./word-search.ts";
import { runningParts, type Write, writesAt, writesIn } from "./writes.ts";

/** A function looks at `guard` for a stored value, and on a miss runs on to `write`. */
export type Fill = { guard: Syntax; write: Write };

/** A condition that only asks whether something is there yet, with the name of that thing. */
const IS_FILLED =
  /^(?:not |\S+ (?:not )?in )?(?:(?:\w+\.)?(\w+)(?: is (?:not )?\w+)?|hasattr\(\w+, ["'](\w+)["']\))$/;

/** The places where a function keeps a result for its later calls. */
export const fillsOf = memoizeWeakly((module: Module) =>
  memoizeWeakly((definition: Syntax): Fill[] => {
    const body = blockOf(definition);
    const text = module.text.slice(body.start, body.end);
    if (nameOf(definition) === "__init__" || !/\b(if|or|try|with|setdefault)\b/.test(text))
      return [];
    return [...writesIn({ module, node: body }), ...delegatedWrites(module, body)].flatMap(
      (write) => {
        const { state, node } = write;
        if (!("isDelegated" in write) && !isStore(write) && !keepsOld(write)) return [];
        if (calledName(node) === "setdefault" || keepsOld(write)) return { guard: node, write };
        const guard = offsetsOf(state.name, text)
          .map((offset) => nodeAt(body, body.start + offset))
          .find(
            (each) =>
              each.end <= node.start &&
              /^(identifier|string_content)$/.test(each.type) &&
              !/^(global|nonlocal)_/.test(each.parent?.type ?? ""),
          );
        return guard && maySkip(module, guard, node) ? { guard, write } : [];
      },
    );
  }),
);

/** What a function stores in a global with no guard in sight. Its callers may well have one. */
export const unguardedStoresOf = memoizeWeakly((module: Module) =>
  memoizeWeakly((definition: Syntax): Write[] => {
    const guarded = fillsOf(module)(definition).map(({ write }) => write.node);
    return writesIn({ module, node: blockOf(definition) }).filter(
      (write) => write.state.kind === "global" && isStore(write) && !guarded.includes(write.node),
    );
  }),
);

/** In `if not self.ready: self.prepare()`, the call stands for the store that it makes. */
function delegatedWrites(module: Module, body: Syntax): (Write & { isDelegated: true })[] {
  const parts = runningParts(body);
  const conditions = parts.filter(({ field: role }) => role === "condition");
  return parts.flatMap((call) => {
    if (call.type !== "call" || call.parent?.type !== "expression_statement") return [];
    const tested = conditions
      .filter(({ end }) => end <= call.start)
      .flatMap(
        (condition) =>
          IS_FILLED.exec(module.text.slice(condition.start, condition.end))?.slice(1) ?? [],
      );
    if (tested.length === 0) return [];
    const stores = withCallees([{ module, node: call }])
      .slice(1)
      .flatMap(writesAt);
    const store = stores.find((each) => tested.includes(each.state.name) && isStore(each));
    return store ? { module, node: call, state: store.state, isDelegated: true as const } : [];
  });
}

/** `x = x or make()`, and `x = make() if x is None else x`. */
function keepsOld({ node, state }: Write): boolean {
  const value =
    node.type === "assignment" && state.kind !== "argument" ? field(node, "right") : undefined;
  const isChoice = value?.type === "conditional_expression" || value?.tokens[0] === "or";
  return isChoice && value.children.some((each) => dottedName(each)?.at(-1) === state.name);
}

/** Pushing, popping and setting a context variable change state too, but keep no result. */
function isStore({ node, state }: Write): boolean {
  if (state.kind === "outside" || state.kind === "namespace") return false;
  // Of the parameters, only one with a default such as `memo={}` outlives the call.
  if (state.kind === "argument" && field(state.parameter.node, "value")?.type !== "dictionary")
    return false;
  if (node.type !== "call") {
    const value = node.type === "assignment" ? field(node, "right") : undefined;
    // `self.x = copy(self.x)` replaces what is there. A literal is no result, unless it says "done".
    const isFlag = value?.type === "true";
    return (
      value !== undefined &&
      (isFlag || !isLiteral(value)) &&
      !descendants(value).some(({ text }) => text === state.name)
    );
  }
  const isPut =
    /^(set|setattr|setdefault|put|store)$/.test(calledName(node)) &&
    positionalArguments(node).length > 1;
  return (
    isPut || (state.kind === "global" && /^(update|append|extend|add)$/.test(calledName(node)))
  );
}

/** Whether what the guard finds can decide that the write does not happen. */
function maySkip(module: Module, guard: Syntax, write: Syntax): boolean {
  const statement = ancestors(guard).find(isStatement) ?? guard;
  const decides = (branch: Syntax) =>
    (branch.start <= write.start && write.end <= branch.end) ||
    /\breturn\b/.test(module.text.slice(branch.start, Math.min(branch.end, write.start)));
  if (/^(if_statement|elif_clause)$/.test(statement.type)) return decides(statement);
  const owner = statement.parent?.parent;
  // `try: return CACHE[key]`, with the work in the handler or after it.
  if (
    /^(try|with)_statement$/.test(owner?.type ?? "") &&
    write.start > (statement.parent?.end ?? 0)
  )
    return owner !== undefined && decides(owner);
  // `value = CACHE.get(key)` is tested in a statement that follows.
  const variable = /^(\w+)(: [^=]+)? =(?!=)/.exec(
    module.text.slice(statement.start, guard.start),
  )?.[1];
  return (statement.parent?.children ?? []).some((next) => {
    const condition = next.start > statement.start ? field(next, "condition") : undefined;
    return (
      condition !== undefined &&
      descendants(condition).some(({ text }) => text === variable) &&
      decides(next)
    );
  });
}

/** With one value for each key, a unit can both hit and miss. */
export function isKeyed({ node }: Write): boolean {
  const key =
    node.type === "call" ? positionalArguments(node)[0] : field(node.children[0], "subscript");
  return key !== undefined && !isLiteral(key);
}

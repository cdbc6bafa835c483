import { memoizeWeakly } from "../../domain/memo.ts";
import { membersOf } from "../../languages/python/codebase/classes.ts";
import { blockOf, decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import {
  outsideName,
  resolveExpression,
  visibleBindings,
} from "../../languages/python/codebase/names.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import {
  descendants,
  dottedName,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isFunction,
  isStatement,
  nameOf,
  scopeAt,
} from "../compare/statements.ts";
import { type Fill, fillsOf } from "./fills.ts";
import { actingParts, withCallees } from "./hidden-writes.ts";
import type { Site } from "./world.ts";
import { writesIn } from "./writes.ts";

export const MEMOIZING = /cache|memo|lazy|once|singleton|reify|defaultdict/i;

/** Whether a function may not even be entered, once it has given a result. */
export const isMemoized = memoizeWeakly((module: Module) =>
  memoizeWeakly(
    (definition: Syntax) => hasMemoizer(module, definition) || replacesItself(module, definition),
  ),
);

/** Python calls these only for what is missing, so one that stores its answer needs no guard. */
export function storesItsAnswer({ module, node }: Site): boolean {
  if (!/^__(missing|getattr|get)__$/.test(nameOf(node))) return false;
  const body = blockOf(node);
  return (
    writesIn({ module, node: body }).length > 0 ||
    /\b(setattr|__setattr__|__dict__|vars|globals)\b/.test(module.text.slice(body.start, body.end))
  );
}

function replacesItself(module: Module, definition: Syntax): boolean {
  const [name, body] = [nameOf(definition), blockOf(definition)];
  return (
    isFunction(definition) &&
    module.text.slice(body.start, body.end).includes(`${name} = `) &&
    writesIn({ module, node: body }).some(({ state }) => state.name === name)
  );
}

function hasMemoizer(module: Module, definition: Syntax): boolean {
  return decoratorsOf(definition).some((decorator) => {
    const callee = decorator.type === "call" ? decorator.children[0] : decorator;
    if (!callee) return false;
    const target = resolveExpression(scopeAt(module, definition), callee);
    const name = target && "name" in target ? target.name : "";
    if (MEMOIZING.test(`${name} ${module.text.slice(callee.start, callee.end)}`)) return true;
    return (target?.kind === "defined" ? target.bindings : []).some(({ node, scope }) =>
      descendants(node).some((each) =>
        isFunction(each) && isStatement(each)
          ? fillsOf(scope.module)(each).some(callsWrapped) ||
            (nameOf(each) === "__get__" && storesItsAnswer({ module: scope.module, node: each }))
          : each.type === "call" && isLibraryMemoizer(scope.module, each),
      ),
    );
  });
}

function isLibraryMemoizer(module: Module, call: Syntax): boolean {
  const name = outsideName(scopeAt(module, call), call);
  return name.includes(".") && /cache|memo/i.test(name) && !name.startsWith("linecache.");
}

/** Whether a miss calls something that was handed in, as a decorator's function is. */
function callsWrapped({ guard, write: { module, node: write } }: Fill): boolean {
  const body = blockOf(definitionsAround(guard)[0] ?? guard);
  const onMiss = actingParts(module, [body]).filter(
    ({ node }) => node.end > guard.start && node.start < write.end,
  );
  const scope = scopeAt(module, guard);
  // A library may do the calling, as in `pool.submit(function)`.
  const isHandedOn = ({ node }: Site) =>
    positionalArguments(node).some(({ text }) => {
      const [given] = visibleBindings(scope, text);
      return given?.kind === "parameter" && given.scope !== scope;
    });
  return (
    onMiss.some(isHandedOn) ||
    withCallees(onMiss).some(({ module: home, node }) => {
      const [name = "", attribute, ...rest] =
        (node.type === "call" && dottedName(node.children[0])) || [];
      const [binding] = visibleBindings(scopeAt(home, node), name);
      if (!binding?.scope.owner || binding.kind === "function" || rest.length > 0) return false;
      const owner = definitionsAround(node).find(isClass);
      if (!attribute || !owner) return !attribute;
      return name === "self" && !membersOf(bindingOf(home, owner)).has(attribute);
    })
  );
}

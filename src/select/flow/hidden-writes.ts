import { memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf, membersOf } from "../../languages/python/codebase/classes.ts";
import { blockOf, undecorated } from "../../languages/python/codebase/definitions.ts";
import { resolveExpression } from "../../languages/python/codebase/names.ts";
import type { Binding, Module } from "../../languages/python/codebase/scope.ts";
import { field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isDefinition,
  isStatement,
  nodeOnLine,
  placeOf,
  scopeAt,
} from "../compare/statements.ts";
import type { World } from "./world.ts";
import { runningParts, type Write, writesIn, writesInHeader } from "./writes.ts";

const MAX_CALL_DEPTH = 4;

/** A method that sets up `self` changes only an object that the statement itself names. */
export function outlastsItsMaker({ module, node, state }: Write): boolean {
  if (state.kind === "closure") return false;
  if (state.kind !== "attribute") return true;
  const owner = definitionsAround(node).find(isClass);
  const isShared =
    state.ofClass ||
    (owner !== undefined &&
      membersOf(bindingOf(module, owner))
        .get(state.name)
        ?.some(({ value }) => value !== undefined));
  return !state.replaced && isShared === true;
}

const observedByUnit = memoizeWeakly((_: World) => new Map<string, Write[]>());

export function observedWrites(world: World, unit: number): Write[] {
  const known = observedByUnit(world);
  return [...world.linesRunAtImport(unit)].flatMap(([path, lines]) => {
    const module = world.before.module(path);
    return lines.flatMap((line) => {
      const key = `${path}:${line}`;
      if (module && !known.has(key)) known.set(key, writesOnLine(module, line));
      return known.get(key) ?? [];
    });
  });
}

function writesOnLine(module: Module, line: number): Write[] {
  const place = placeOf(nodeOnLine(module, line));
  if (place.in !== "function") return [];
  return writesInHeader({ module, node: place.statement });
}

/** New code has not been seen to run, so the functions that it calls are read instead. */
export function writesOfCallees(
  module: Module,
  parts: readonly Syntax[],
  seen = new Set<Syntax>(),
  depth = 0,
): Write[] {
  return parts
    .flatMap((part) => calleesOf(module, part))
    .flatMap(({ node, scope }) => {
      if (seen.has(node) || depth > MAX_CALL_DEPTH) return [];
      seen.add(node);
      // A decorator that takes arguments does its work in the function that it returns.
      const bodies = [
        node,
        ...runningParts(blockOf(node)).filter((each) => isDefinition(each) && isStatement(each)),
      ].map(blockOf);
      const own = writesIn({ module: scope.module, node }, bodies);
      return [
        ...own,
        ...writesOfCallees(scope.module, bodies.flatMap(runningParts), seen, depth + 1),
      ];
    });
}

function calleesOf(module: Module, part: Syntax): Binding[] {
  const methods = (owner: Binding, names: string[]) =>
    names
      .flatMap((name) => membersOf(owner).get(name) ?? [])
      .filter(({ kind }) => kind === "function");
  if (isClass(part) && isStatement(part)) {
    const { classes } = lineageOf(bindingOf(module, part));
    const metaclasses = classes.flatMap(({ node, scope }) => {
      const bases = field(undecorated(node), "superclasses");
      const given = bases?.children.find(({ children }) => children[0]?.text === "metaclass");
      const target = resolveExpression(scope, given?.children[1]);
      return target?.kind === "defined"
        ? target.bindings.filter(({ kind }) => kind === "class")
        : [];
    });
    return [
      ...classes.slice(1).flatMap((base) => methods(base, ["__init_subclass__"])),
      ...metaclasses.flatMap((each) => methods(each, ["__new__", "__init__"])),
    ];
  }
  if (part.type !== "call" && part.type !== "decorator") return [];
  const target = resolveExpression(scopeAt(module, part), part.children[0]);
  if (target?.kind !== "defined") return [];
  const [attribute] = target.attributes;
  return target.bindings.flatMap((binding) => {
    if (binding.kind === "function") return attribute ? [] : binding;
    if (binding.kind === "class")
      return methods(
        binding,
        attribute ? [attribute] : ["__new__", "__init__", "__post_init__", "__call__"],
      );
    const around =
      binding.kind === "parameter"
        ? definitionsAround(binding.scope.owner?.node ?? part).find(isClass)
        : undefined;
    return around && attribute ? methods(bindingOf(binding.scope.module, around), [attribute]) : [];
  });
}

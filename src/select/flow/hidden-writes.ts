import { groupBy } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf, membersOf } from "../../languages/python/codebase/classes.ts";
import { blockOf, parametersOf } from "../../languages/python/codebase/definitions.ts";
import { resolveExpression } from "../../languages/python/codebase/names.ts";
import type { Binding, Module } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  dottedName,
  field,
  keywordArgument,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isDefinition,
  isStatement,
  partsOf,
  placeOf,
  scopeAt,
  statementsOnLine,
} from "../compare/statements.ts";
import { metaclassesOf } from "./classes.ts";
import type { Site, World } from "./world.ts";
import { runningParts, stateOf, type Write, writesAt } from "./writes.ts";

const MAX_CALL_DEPTH = 4;

/** What a function does to `self` or to an argument lasts only if that object does. */
export function outlastsItsMaker({ module, node, state }: Write): boolean {
  if (state.kind === "closure" || state.kind === "argument") return false;
  if (state.kind !== "attribute") return true;
  const [definition] = definitionsAround(node);
  if (state.replaced || (definition && makesAnew(definition, state.name, node.start))) return false;
  const owner = definitionsAround(node).find(isClass);
  const members = owner && membersOf(bindingOf(module, owner));
  const isOnClass = members?.get(state.name)?.some(isSharedValue) ?? false;
  const isOwn = members?.get("__init__")?.some((maker) => makesAnew(maker.node, state.name));
  return state.ofClass || (isOnClass && !isOwn);
}

/** A descriptor stands on the class, but keeps each object's value apart. */
function isSharedValue({ scope, value }: Binding): boolean {
  const [earlier] = scope.names.get(value?.text ?? "") ?? [];
  const made = earlier?.value ?? value;
  const maker = made?.type === "call" ? resolveExpression(scope, made.children[0]) : undefined;
  const makers = maker?.kind === "defined" ? maker.bindings : [];
  return (
    value !== undefined &&
    !makers.some((each) => each.kind === "class" && membersOf(each).has("__set__"))
  );
}

/** Whether a function always gives its object a new value for the attribute, by some offset. */
function makesAnew(definition: Syntax, attribute: string, by = definition.end): boolean {
  const self = parametersOf(definition)[0]?.name;
  return blockOf(definition).children.some(({ end, children: [assignment] }) => {
    if (end > by || assignment?.type !== "assignment") return false;
    const value = field(assignment, "right");
    const isNew =
      /^(dictionary|list|set)/.test(value?.type ?? "") ||
      (value?.type === "call" && !/^(get|getattr|setdefault)$/.test(calledName(value)));
    return isNew && dottedName(assignment.children[0])?.join(".") === `${self}.${attribute}`;
  });
}

const knownWritesAt = memoizeWeakly(writesAt);

/** The lasting writes of some code that runs together, those made through a call's arguments too. */
export function lastingWrites(parts: readonly Site[]): Write[] {
  const calls = groupBy(
    parts.filter(({ node }) => node.type === "call"),
    ({ node }) => calledName(node),
  );
  const throughArguments = (direct: Write[]): Write[] => {
    const writes = [...direct];
    const followed = new Set<Binding>();
    for (const { state } of writes) {
      if (!("parameter" in state) || followed.has(state.parameter)) continue;
      followed.add(state.parameter);
      const { owner } = state.parameter.scope;
      const name = owner?.name === "__init__" ? owner.scope.owner?.name : owner?.name;
      for (const call of calls.get(name ?? "") ?? []) {
        const given = givenFor(state.parameter, call.node);
        const passed = given && stateOf(scopeAt(call.module, call.node), given, false);
        // An attribute of a library's module is no object of ours that the call could change.
        if (passed && passed.kind !== "outside") writes.push({ ...call, state: passed });
      }
    }
    return writes;
  };
  // `self.size = 1` or `given.clear()` is for an object, though on another call the parameter may get a class.
  const isForObject = ({ node, state }: Write) =>
    (state.kind === "attribute" && !state.ofClass) ||
    (state.kind === "argument" &&
      node.type === "call" &&
      dottedName(node.children[0])?.length === 2);
  const isClassItself = ({ module, node, state }: Write) =>
    state.kind === "global" &&
    state.binding?.kind === "class" &&
    !module.text.slice(node.start, node.end).includes(`${state.name}.`);
  const direct = parts.flatMap(knownWritesAt);
  return [
    ...throughArguments(direct.filter((write) => !isForObject(write))),
    ...throughArguments(direct.filter(isForObject)).filter((write) => !isClassItself(write)),
  ].filter(outlastsItsMaker);
}

/** The argument that a call gives for a parameter, unless that is itself a call. */
export function givenFor({ name, scope }: Binding, call: Syntax): Syntax | undefined {
  const { owner } = scope;
  const names = owner ? parametersOf(owner.node).map((parameter) => parameter.name) : [];
  const takesSelf = owner?.scope.owner?.kind === "class" && /^(self|cls)$/.test(names[0] ?? "");
  const position = names.indexOf(name) - Number(takesSelf);
  const receiver = owner?.name === "__init__" ? undefined : field(call.children[0], "object");
  const given =
    position < 0 ? receiver : (keywordArgument(call, name) ?? positionalArguments(call)[position]);
  return given?.type === "call" ? undefined : given;
}

/** The assignments and calls on these recorded lines. */
export function partsOnLines(
  world: World,
  lines: Iterable<[ProjectPath, readonly number[]]>,
): Site[] {
  return [...lines].flatMap(([path, numbers]) => {
    const module = world.before.module(path);
    return module ? numbers.flatMap(partsOnLine(module)) : [];
  });
}

const partsOnLine = memoizeWeakly((module: Module) =>
  memoize((line: number): Site[] => {
    const statements = statementsOnLine(module, line).filter(
      (each) => placeOf(each).in === "function",
    );
    return actingParts(
      module,
      statements.flatMap((each) => (partsOf(each).body ? partsOf(each).header : each)),
    );
  }),
);

export function actingParts(module: Module, nodes: readonly Syntax[]): Site[] {
  const isActing = (node: Syntax) =>
    /^(call|decorator)$|assignment$|^delete_/.test(node.type) || isDefinition(node);
  return nodes
    .flatMap(runningParts)
    .filter(isActing)
    .map((node) => ({ module, node }));
}

/** New code has not been seen to run, so the functions that it calls are read instead. */
export function withCallees(parts: readonly Site[]): Site[] {
  const all = [...parts];
  const seen = new Set<Syntax>();
  for (let depth = 0, next = parts; depth < MAX_CALL_DEPTH; depth++) {
    next = next.flatMap(calleesAt).flatMap((callee) => {
      if (seen.has(callee.node)) return [];
      seen.add(callee.node);
      return partsOfCall(callee);
    });
    all.push(...next);
  }
  return all;
}

/** What a call of this function does. A decorator that takes arguments does it in a nested one. */
const partsOfCall = memoizeWeakly(({ node, scope }: Binding): Site[] => {
  const nested = runningParts(blockOf(node)).filter(
    (each) => isDefinition(each) && isStatement(each),
  );
  return actingParts(scope.module, [node, ...nested].map(blockOf));
});

const calleesAt = memoizeWeakly(({ module, node }: Site) => calleesOf(module, node));

function calleesOf(module: Module, part: Syntax): Binding[] {
  const methods = (owner: Binding, names: string[]) =>
    names
      .flatMap((name) => membersOf(owner).get(name) ?? [])
      .filter(({ kind }) => kind === "function");
  if (isClass(part) && isStatement(part)) {
    const { classes } = lineageOf(bindingOf(module, part));
    const metaclasses = classes.flatMap(metaclassesOf);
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
    const maker =
      binding.value?.type === "call" && resolveExpression(binding.scope, binding.value.children[0]);
    const [made] = maker && maker.kind === "defined" ? maker.bindings : [];
    if (made?.kind === "class") return methods(made, [attribute ?? "__call__"]);
    const around =
      binding.kind === "parameter"
        ? definitionsAround(binding.scope.owner?.node ?? part).find(isClass)
        : undefined;
    return around && attribute ? methods(bindingOf(binding.scope.module, around), [attribute]) : [];
  });
}

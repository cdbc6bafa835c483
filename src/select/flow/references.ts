import { lineageOf } from "../../languages/python/codebase/classes.ts";
import { assignedValue, resolveExpression } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { ancestors, calledName, field } from "../../languages/python/codebase/syntax.ts";
import { bindingOf, definitionsAround, isClass, scopeAt } from "../compare/statements.ts";
import { expressionAt, type Mention, mentionsOf } from "./mentions.ts";
import type { Sieve } from "./word-search.ts";
import type { World } from "./world.ts";
import { writesAt } from "./writes.ts";

/** `isGuess` if only the name matches, and the code does not show what it stands for. */
export type Reference = Mention & { isGuess: boolean };

type Likelihood = "known" | "guess" | undefined;

/** The code that may call a function, or use a table of functions. */
export function referencesTo(world: World, target: Binding, sieve?: Sieve): Reference[] {
  const owner = target.scope.owner?.kind === "class" ? target.scope.owner : undefined;
  const named = (word: string) =>
    mentionsOf(world, word, sieve).filter(({ annotates }) => !annotates);
  const rated = (uses: Mention[], rate: (use: Mention) => Likelihood): Reference[] =>
    uses.flatMap((use) => {
      const likelihood = rate(use);
      return likelihood ? { ...use, isGuess: likelihood === "guess" } : [];
    });
  const uses = named(target.name);
  const inStrings = uses.filter(({ node }) => node.text === target.name);
  const direct = [
    ...rated(uses, (use) => (owner ? mayBeMember(use, owner) : mayBe(use, target))),
    ...rated(inStrings, ({ role }) => (role === "string" ? "guess" : undefined)),
  ];
  if (!owner || !/^__\w+__$/.test(target.name)) return direct;

  // Python calls a special method itself, on behalf of whoever made the object.
  const isMaking = /^__(init|new|post_init)__$/.test(target.name);
  const made = named("cls").filter(
    (use) => use.node.field === "function" && isInFamily(use, owner),
  );
  // A metaclass makes its classes' objects through `super().__call__()`.
  const byMetaclass = (use: Mention) => calledName(field(use.node.parent, "object")) === "super";
  if (isMaking) made.push(...named("__call__").filter(byMetaclass));
  for (const each of [owner, ...heirsOf(world, owner, sieve)])
    made.push(...named(each.name).filter((use) => mayBe(use, each) && !isBase(use)));
  const isCalled = ({ node }: Mention) => expressionAt(node).field === "function";
  const rate = (use: Mention) => {
    if (isMaking) return isCalled(use) ? "known" : "guess";
    return isOnlyKept(use) ? undefined : "guess";
  };
  return [...direct, ...rated(made, rate)];
}

/** The classes that inherit from this one, however remotely. */
export function heirsOf(world: World, owner: Binding, sieve?: Sieve): Binding[] {
  const classes = new Set([owner]);
  for (const each of classes) {
    for (const use of mentionsOf(world, each.name, sieve)) {
      const heir = isBase(use) && mayBe(use, each) ? heirAt(use) : undefined;
      if (heir) classes.add(heir);
    }
  }
  return [...classes].slice(1);
}

function isBase({ node }: Mention): boolean {
  return expressionAt(node).parent?.field === "superclasses";
}

/** An object that is made and at once returned or stored has nothing done with it there. */
function isOnlyKept({ module, node }: Mention): boolean {
  const holder = expressionAt(node).parent?.parent;
  return (
    holder?.type === "return_statement" ||
    (holder?.type === "assignment" && writesAt({ module, node: holder }).length > 0)
  );
}

function mayBe({ module, node, role }: Mention, target: Binding): Likelihood {
  if (role !== "name" && role !== "attribute") return undefined;
  if (target.scope.owner) {
    const isInScope = role === "name" && ancestors(node).includes(target.scope.owner.node);
    return isInScope ? "known" : undefined;
  }
  const found = resolveExpression(scopeAt(module, node), expressionAt(node));
  if (found?.kind !== "defined")
    return found?.kind !== "external" && role === "attribute" ? "guess" : undefined;
  // With attributes left over, the name is an attribute of some object, which may be a module.
  if (found.attributes.length > 0) return "guess";
  const globals = found.bindings.filter((each) => each.name === target.name && !each.scope.owner);
  if (globals.some(({ scope }) => scope === target.scope)) return "known";
  return globals.length > 0 ? "guess" : undefined;
}

function mayBeMember(use: Mention, owner: Binding): Likelihood {
  const { module, node, role } = use;
  if (role === "name")
    return scopeAt(module, node).owner?.node === owner.node ? "known" : undefined;
  if (role !== "attribute") return undefined;
  const receiver = field(node.parent, "object");
  if (/^(self|cls)$/.test(receiver?.text ?? "") || calledName(receiver) === "super")
    return isInFamily(use, owner) ? "known" : undefined;
  const scope = scopeAt(module, node);
  const given = receiver && assignedValue(scope, receiver);
  const maker = given?.node.type === "call" ? given.node.children[0] : given?.node;
  const found = resolveExpression(given?.scope ?? scope, maker);
  const isOwner =
    found?.kind === "defined" &&
    found.bindings.some((each) => each.kind === "class" && descends(each, owner));
  if (isOwner) return "known";
  return resolveExpression(scope, receiver)?.kind === "external" ? undefined : "guess";
}

/** Whether the class around a use can share an instance with `owner`. Mixins share one with anything. */
function isInFamily({ module, node }: Mention, owner: Binding): boolean {
  const around = definitionsAround(node).find(isClass);
  if (!around) return true;
  const own = bindingOf(module, around);
  return descends(own, owner) || descends(owner, own) || /Mixin/.test(own.name + owner.name);
}

function descends(child: Binding, base: Binding): boolean {
  return lineageOf(child).classes.some((each) => each.node === base.node);
}

function heirAt({ module, node }: Mention): Binding | undefined {
  const definition = expressionAt(node).parent?.parent;
  return (
    definition &&
    bindingOf(
      module,
      definition.parent?.type === "decorated_definition" ? definition.parent : definition,
    )
  );
}

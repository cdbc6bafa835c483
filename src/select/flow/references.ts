import { lineageOf } from "../../languages/python/codebase/classes.ts";
import { resolveExpression } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { calledName, field } from "../../languages/python/codebase/syntax.ts";
import { bindingOf, definitionsAround, isClass, scopeAt } from "../compare/statements.ts";
import { expressionAt, fragmentsOf, type Mention, mentionsOf, type Sieve } from "./mentions.ts";
import type { World } from "./world.ts";

/** The code that may call a function, or use a table of functions. Where a receiver's class is unknown, the name decides. */
export function referencesTo(world: World, target: Binding, sieve?: Sieve): Mention[] {
  const owner = target.scope.owner?.kind === "class" ? target.scope.owner : undefined;
  const named = (word: string) =>
    mentionsOf(world, word, sieve).filter(({ annotates }) => !annotates);
  const inStrings = [
    ...named(target.name).filter(({ node }) => node.text === target.name),
    ...fragmentsOf(world, target.name),
  ];
  const computed = inStrings.filter(({ role }) => role === "string");
  if (!owner) return [...named(target.name).filter((use) => mayBe(use, target)), ...computed];

  const direct = named(target.name).filter((use) => mayBeMember(use, owner));
  if (!/^__\w+__$/.test(target.name)) return [...direct, ...computed];
  // Python calls a special method itself, on behalf of whoever made the object.
  const made = named("cls").filter(
    (use) => use.node.field === "function" && isInFamily(use, owner),
  );
  // A metaclass makes its classes' objects through `super().__call__()`.
  const byMetaclass = (use: Mention) => calledName(field(use.node.parent, "object")) === "super";
  if (/^__(init|new)__$/.test(target.name)) made.push(...named("__call__").filter(byMetaclass));
  const classes = [owner];
  for (const each of classes) {
    for (const use of named(each.name).filter((one) => mayBe(one, each))) {
      const heir =
        expressionAt(use.node).parent?.field === "superclasses" ? heirAt(use) : undefined;
      if (!heir) made.push(use);
      else if (!classes.includes(heir)) classes.push(heir);
    }
  }
  return [...direct, ...made];
}

function mayBe({ module, node, role }: Mention, target: Binding): boolean {
  if (role !== "name" && role !== "attribute") return false;
  if (target.scope.owner) return module === target.scope.module;
  const found = resolveExpression(scopeAt(module, node), expressionAt(node));
  if (found?.kind !== "defined") return found?.kind !== "external" && role === "attribute";
  // With attributes left over, the name is an attribute of some object, which may be a module.
  return (
    found.bindings.some((each) => each.name === target.name && !each.scope.owner) ||
    found.attributes.length > 0
  );
}

function mayBeMember(use: Mention, owner: Binding): boolean {
  const { module, node, role } = use;
  if (role === "name")
    return module === owner.scope.module && scopeAt(module, node).owner?.node === owner.node;
  if (role !== "attribute") return false;
  const receiver = field(node.parent, "object");
  if (/^(self|cls)$/.test(receiver?.text ?? "") || calledName(receiver) === "super")
    return isInFamily(use, owner);
  return resolveExpression(scopeAt(module, node), receiver)?.kind !== "external";
}

/** Whether the class around a use can share an instance with `owner`. Mixins share one with anything. */
function isInFamily({ module, node }: Mention, owner: Binding): boolean {
  const around = definitionsAround(node).find(isClass);
  if (!around) return true;
  const own = bindingOf(module, around);
  const descends = (child: Binding, base: Binding) =>
    lineageOf(child).classes.some((each) => each.node === base.node);
  return descends(own, owner) || descends(owner, own) || /Mixin/.test(own.name + owner.name);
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

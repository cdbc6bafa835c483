import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { resolveExpression } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { ancestors, field } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isDefinition,
  isFunction,
  isStatement,
  linesOf,
  linesReaching,
  nodeOnLine,
  placeOf,
  scopeAt,
  statementsOnLine,
} from "../compare/statements.ts";
import { type Reference, referencesTo } from "./references.ts";
import { withoutRetired } from "./unit-masks.ts";
import type { Site, World } from "./world.ts";

type Search = {
  world: World;
  matters(path: ProjectPath): boolean;
  references(target: Binding): Reference[];
};

/** Gives each function's callers within the files that matter. */
export function findCallers(world: World, matters: Search["matters"]): (target: Binding) => Site[] {
  const references = memoize((target: Binding) => referencesTo(world, target, matters));
  return memoize((target) => callersOf({ world, matters, references }, target));
}

/**
 * The code that may have called a function: what the map saw do so, and what names it. The map sees
 * only each unit's first caller, and a name such as `.get` may be anybody's. So a guess by name
 * counts if every unit that ran it also ran the function.
 */
function callersOf(search: Search, target: Binding): Site[] {
  const { world, references } = search;
  const { module } = target.scope;
  const wrappers = wrappersOf(target);
  const entered = world.maskOn(module.path, linesOf(module, target.node));
  const isPlausible = ({ module: home, node, isGuess }: Reference) => {
    const place = placeOf(node);
    if (!isGuess || wrappers.length > 0 || place.in !== "function") return true;
    const ran = world.maskOn(home.path, linesReaching(home, place.statement));
    return (withoutRetired(ran) & ~entered) === 0n;
  };
  // A decorator's wrapper also serves other functions, whose callers are not this one's.
  const isWrapper = ({ node }: Site) => ancestors(node).some((each) => wrappers.includes(each));
  return [
    ...seenCallersOf(search, target).filter((site) => !isWrapper(site)),
    ...references(target)
      .filter(isPlausible)
      .flatMap((use) => [use, ...holdersOf(search, use)]),
    ...wrappedBy(search, target).flatMap((each) => references(each)),
  ];
}

/** The functions that a decorator replaces with this one, which it holds or has as its `__call__`. */
function wrappedBy({ references }: Search, { name, scope, node }: Binding): Binding[] {
  const outer = definitionsAround(node).filter((each) => isFunction(each) || name === "__call__");
  return outer
    .flatMap((each) => references(bindingOf(scope.module, each)))
    .flatMap(({ module, node: use }) => {
      const isDecorator = ancestors(use).some(({ type }) => type === "decorator");
      const decorated = isDecorator ? ancestors(use).find(isStatement) : undefined;
      return decorated ? bindingOf(module, decorated) : [];
    });
}

function seenCallersOf({ world, matters }: Search, { scope: { module }, node }: Binding): Site[] {
  return world.callsInto(module.path, linesOf(module, node)).flatMap(([line, path, callerLine]) => {
    // The entries of the functions nested in it lie within its lines too.
    const [entered = node] = definitionsAround(nodeOnLine(module, line));
    const isOwn = entered === node || ancestors(node).includes(entered);
    const caller = isOwn && matters(path) ? world.before.module(path) : undefined;
    if (!caller) return [];
    // A body may share its header's line.
    const nodes = [
      nodeOnLine(caller, callerLine),
      ...statementsOnLine(caller, callerLine).slice(1),
    ];
    return nodes.map((each) => ({ module: caller, node: each }));
  });
}

/** The project's own definitions among a function's decorators. */
function wrappersOf({ scope, node }: Binding) {
  return decoratorsOf(node).flatMap((decorator) => {
    const target = resolveExpression(
      scope,
      decorator.type === "call" ? decorator.children[0] : decorator,
    );
    return target?.kind === "defined" ? target.bindings.map((binding) => binding.node) : [];
  });
}

/** A table of functions hands them to whoever uses the table. */
function holdersOf({ references }: Search, { module, node, role }: Reference): Site[] {
  const place = placeOf(node);
  if (place.in === "function" || role === "string") return [];
  const statement = place.in === "module" ? place.statement : place.member;
  if (isDefinition(statement)) return [];
  const name = field(statement.children[0], "left")?.text ?? "";
  const tables = scopeAt(module, statement).names.get(name) ?? [];
  return tables.flatMap((table) => references(table).filter(({ isGuess }) => !isGuess));
}

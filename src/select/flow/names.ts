import type { ProjectPath } from "../../domain/ids.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import type { Codebase } from "../../languages/python/codebase/codebase.ts";
import {
  importedModule,
  namespaceOf,
  resolveExpression,
  visibleBindings,
} from "../../languages/python/codebase/names.ts";
import { liveBindings } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  rootName,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { isDefinition, isStatement, placeOf, scopeAt } from "../compare/statements.ts";
import { readsAnnotations } from "./classes.ts";
import { isExported, newlyAnswered } from "./exports.ts";
import { because, type Cause, type Flow } from "./flow.ts";
import { importsTaking, markImporters, stemOf } from "./importers.ts";
import { guardOf, markModule, markScript, markSite, markUnits, where } from "./marks.ts";
import { expressionAt, isBeingBound, type Mention, mentionsOf } from "./mentions.ts";
import { markPytestName } from "./pytest-names.ts";
import { isModule, wholesaleUsesOf } from "./wholesale.ts";
import type { Sieve } from "./word-search.ts";
import type { Site, World } from "./world.ts";

/** Outside its module, a global is named after a dot, or after the colon of `"module:name"`. */
const QUALIFIED = /(?<!\b(self|cls))(\.[\s\\]*|:)$/;

const BUILT_IN_MEMBER =
  /^(__\w+__|get|pop|keys|items|values|update|copy|append|add|join|split|strip|format|replace|read|write|close|name|value|args|index|count)$/;

/** Every name that a top-level statement binds. */
export function markBindings(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  for (const name of namesBoundIn(site)) markName(flow, module.path, name, cause, site);
  const statements = descendants(node, (child) => !isDefinition(child));
  for (const each of isDefinition(node) ? [] : statements.flatMap(({ imports }) => imports ?? [])) {
    if (each.names[0]?.name !== "*") continue;
    const source = importedModule(module, each);
    if (!source) markImporters(flow, module.path, because(cause, "it imports unknown names"));
    for (const name of source ? namespaceOf(source) : []) markName(flow, module.path, name, cause);
  }
}

function namesBoundIn({ module, node }: Site): string[] {
  return [...module.scope.names].flatMap(([name, bindings]) =>
    bindings.some((each) => each.node.start >= node.start && each.node.start < node.end)
      ? name
      : [],
  );
}

/** A module's global may now have another value, or none. `binder` is what binds it, if known. */
export function markName(
  flow: Flow,
  path: ProjectPath,
  name: string,
  from: Cause,
  binder?: Site,
): void {
  markPytestName(flow, path, name, from, binder);
  flow.once(`name ${path} ${name}`, () => {
    const cause = because(from, `that affects ${name} in ${path}`);
    markModule(flow, path, cause);
    markUnreadable(flow, cause);
    const answered = name === "__getattr__" ? newlyAnswered(flow.world, path) : [];
    if (!answered || /^__(path|class)__$/.test(name)) markImporters(flow, path, cause);
    for (const each of answered ?? []) markName(flow, path, each, cause);
    for (const mention of usesOfName(flow, path, name, cause)) markUse(flow, mention, name, cause);
  });
}

/** A module that is too large to search may use any name. */
function markUnreadable(flow: Flow, cause: Cause): void {
  flow.once("unreadable", () => {
    for (const path of flow.world.map.sources.keys()) {
      if (flow.world.before.tree.has(path)) continue;
      markImporters(flow, path, because(cause, `${path} cannot be read, and may use it`));
    }
  });
}

/** The uses of a global. Imports of it at a top level are followed on the way. */
export function usesOfName(flow: Flow, path: ProjectPath, name: string, cause: Cause): Mention[] {
  markUnits(
    flow,
    flow.world.unitsBy("names", name),
    because(cause, `code made of text uses ${name}`),
  );
  const importers = importsTaking(flow.world, path, name);
  const { before, after } = flow.world;
  const isBound = ({ module }: Codebase) => {
    const scope = module(path)?.scope;
    return scope !== undefined && liveBindings(scope, name).some(({ conditional }) => !conditional);
  };
  const locals: Mention[] = [];
  for (const { site, names } of importers) {
    if (names[0]?.name === "*" && isExported(flow.world, path, name))
      markName(flow, site.module.path, name, cause);
    for (const each of names.filter((imported) => imported.name === name)) {
      const step = because(cause, `${where(site)} imports it`);
      const place = placeOf(site.node);
      // An import that cannot fail does nothing in a function but bind a local name.
      if (
        place.in === "function" &&
        isBound(before) &&
        isBound(after) &&
        isLocal(site, each.alias ?? name)
      )
        locals.push(
          ...localUses(flow.world, { ...site, node: place.definition }, each.alias ?? name),
        );
      else if (place.in !== "module") markSite(flow, site, step);
      else if (guardOf(site.module, site.node) === "script")
        markScript(flow, site.module.path, step);
      else if (!guardOf(site.module, site.node))
        markName(flow, site.module.path, each.alias ?? name, step);
    }
  }

  const sieve: Sieve = (other, text, at) =>
    other === path || QUALIFIED.test(text.slice(Math.max(at - 80, 0), at));
  const written = mentionsOf(flow.world, name, sieve).filter((each) =>
    refersTo(flow.world, each, path, name),
  );
  const computed = wholesaleUsesOf(flow.world)(path).filter(({ only }) => (only ?? name) === name);
  return [...written, ...locals, ...computed];
}

function isLocal({ module, node }: Site, name: string): boolean {
  return !scopeAt(module, node)
    .names.get(name)
    ?.some(({ kind }) => kind === "global");
}

/** Where a function uses a name that it imported. */
function localUses(world: World, { module, node }: Site, name: string): Mention[] {
  return [name, "locals"]
    .flatMap((word) =>
      mentionsOf(
        world,
        word,
        (path, _, at) => path === module.path && at > node.start && at < node.end,
      ),
    )
    .filter(({ role }) => role !== "import");
}

export function markUse(flow: Flow, mention: Mention, name: string, cause: Cause): void {
  if (mention.annotates && !readsAnnotations(mention)) return;
  if (flow.ignoredCallee && isCallOf(mention, flow.ignoredCallee)) return;
  const step = because(
    cause,
    `${where(mention)} ${"only" in mention ? "may read" : "uses"} ${name}`,
  );
  if (mention.module.problem) markImporters(flow, mention.module.path, step);
  else markSite(flow, mention, step);
}

function isCallOf({ module, node }: Mention, definition: Syntax): boolean {
  const callee = expressionAt(node);
  const target = resolveExpression(scopeAt(module, node), callee);
  const isPlain = target?.kind === "defined" && target.attributes.length === 0;
  return callee.field === "function" && isPlain && target.bindings[0]?.node === definition;
}

function refersTo(world: World, mention: Mention, path: ProjectPath, name: string): boolean {
  const { module, node, role } = mention;
  if (role === "attribute") {
    const receiver = node.field === "attribute" ? node.parent?.children[0] : undefined;
    if (!receiver || isModule(mention, receiver, path)) return true;
    // An unknown object may be the module too, unless objects have an attribute of that name anyway.
    return !isKnown(mention, receiver) && !isMemberName(world)(name);
  }
  if (role === "string") {
    if (new RegExp(String.raw`\b${stemOf(path).replace(/\W/g, ".")}[.:]${name}\b`).test(node.text))
      return true;
    // Prose is no reference; an expression for `eval` or `skipif`, or a bare name, may be.
    const isCode = /^[\w.]+$/.test(node.text) || mention.annotates || isEvaluated(node);
    return module.path === path && isCode && !isInExportList(mention);
  }
  if (role !== "name" || module.path !== path) return false;
  if (isBeingBound(node)) return false;
  return visibleBindings(scopeAt(module, node), name)[0]?.scope.owner?.kind !== "function";
}

function isKnown({ module, node }: Site, expression: Syntax): boolean {
  const scope = scopeAt(module, node);
  const target = resolveExpression(scope, expression);
  const isAmbiguous = visibleBindings(scope, rootName(expression)?.text ?? "").length > 1;
  const isObject =
    target?.kind === "defined" &&
    target.bindings.every(({ kind }) => kind !== "class" && kind !== "function");
  return target !== undefined && target.kind !== "missing" && !isAmbiguous && !isObject;
}

const isMemberName = memoizeWeakly((world: World) =>
  memoize(
    (name: string) =>
      BUILT_IN_MEMBER.test(name) ||
      world.search(name, (_, text, at) =>
        /(\bself\.|[ \t]def )$/.test(text.slice(Math.max(at - 6, 0), at)),
      ).length > 0,
  ),
);

function isEvaluated(content: Syntax): boolean {
  return ancestors(content).some((node) =>
    /^(eval|exec|compile|skipif|xfail|timeit)$/.test(calledName(node)),
  );
}

function isInExportList({ module, node }: Mention): boolean {
  const statement = ancestors(node).find(isStatement);
  return statement !== undefined && module.text.startsWith("__all__", statement.start);
}

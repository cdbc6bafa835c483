import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import { RETIRED } from "../../domain/test-map.ts";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  dottedName,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isDefinition,
  isFunction,
  isStatement,
  linesOf,
  linesReaching,
  nameOf,
  placeOf,
  scopeAt,
} from "../compare/statements.ts";
import { type Fill, fillsOf, isKeyed, isMemoized, MEMOIZING } from "./fills.ts";
import { because, type Cause, type Flow, type Suspect } from "./flow.ts";
import { outlastsItsMaker } from "./hidden-writes.ts";
import { markRan, markSite, where } from "./marks.ts";
import { markName } from "./names.ts";
import { referencesTo } from "./references.ts";
import { markState } from "./state.ts";
import type { Site } from "./world.ts";

const MAY_STORE = /cache|memo|lazy|once|singleton|\bglobal\b|^\w+(: .+)? = (\{\}|dict\(\))/im;

/**
 * Only the first test to need a cached value runs the code that makes it. So climb from each
 * suspect, through the callers that the same units ran, and mark the readers of any cache on the way.
 */
export function markCaches(flow: Flow, suspects: readonly Suspect[]): void {
  const { world } = flow;
  const units = new Set<number>();
  for (const suspect of suspects) for (const unit of suspect.units) units.add(unit);
  // Who ran a retired line is no longer known, so any caller may have.
  const isOrphan = suspects.some(
    (suspect) => suspect.units.size === 1 && suspect.units.has(RETIRED),
  );
  const wasRun = isOrphan ? () => true : world.anyOf(units);
  const isBarren = (path: ProjectPath) =>
    world.unitsBy("testsIn", path).length > 0 &&
    !MAY_STORE.test(world.before.tree.read(path)?.text ?? "");
  const sieve = memoize((path: ProjectPath) => !isBarren(path) && wasRun(path));

  const queue: (Site & { cause: Cause })[] = [...suspects];
  const climbed = new Set<Syntax>();
  const climb = (target: Binding, cause: Cause) => {
    if (climbed.has(target.node)) return;
    climbed.add(target.node);
    for (const use of referencesTo(world, target, sieve)) {
      const { module } = use;
      const place = placeOf(use.node);
      if (place.in === "function") {
        if (wasRun(module.path, linesReaching(module, place.statement)))
          queue.push({ ...use, cause });
      } else if (!isDefinition(place.in === "module" ? place.statement : place.member)) {
        // A table of functions hands them to whoever uses the table.
        const statement = place.in === "module" ? place.statement : place.member;
        if (
          ancestors(use.node).some(
            (call) =>
              call.type === "call" &&
              MEMOIZING.test(module.text.slice(call.start, call.children[0]?.end)),
          )
        ) {
          markSite(flow, use, because(cause, `${where(use)} keeps its results`));
        }
        const name = field(statement.children[0], "left")?.text ?? "";
        for (const table of scopeAt(module, statement).names.get(name) ?? []) climb(table, cause);
      }
    }
  };

  for (const { module, node, cause } of queue) {
    if (flow.everything) return;
    const inside = isFunction(node) || isClass(node) ? functionsIn(node) : [];
    for (const definition of [...inside, ...definitionsAround(node).filter(isFunction)]) {
      for (const fill of fillsOf(module)(definition)) {
        const isOnMissPath = node.start < fill.write.node.end && node.end > fill.guard.start;
        if (isOnMissPath && wasRun(module.path, linesOf(module, fill.write.node)))
          markReaders(flow, fill, cause);
      }
      if (climbed.has(definition)) continue;
      const site = { module, node: definition };
      if (isMemoized(module)(definition))
        flow.once(`memo ${where(site)}`, () => markCallers(flow, site, cause));
      const [owner] = definitionsAround(definition);
      const isKept =
        nameOf(definition) === "__missing__" ||
        (owner && isClass(owner) && isMemoized(module)(owner));
      if (owner && isKept)
        markSite(
          flow,
          { module, node: owner },
          because(cause, `${nameOf(owner)} keeps the result`),
        );
      climb(bindingOf(module, definition), cause);
    }
  }
}

function functionsIn(definition: Syntax): Syntax[] {
  return isFunction(definition) ? [definition] : blockOf(definition).children.filter(isFunction);
}

/** A hit never enters a memoized function, so it shows only as a use of the name. */
function markCallers(flow: Flow, site: Site, from: Cause): void {
  const { module, node } = site;
  const name = nameOf(node);
  const cause = because(from, `${name} (${where(site)}) keeps its result`);
  const place = placeOf(node);
  if (place.in === "module") markName(flow, module.path, name, cause);
  else if (place.in === "function") markSite(flow, site, cause);
  else {
    const uses = referencesTo(flow.world, bindingOf(module, node));
    for (const use of uses) markSite(flow, use, because(cause, `${where(use)} uses it`));
  }
}

function markReaders(flow: Flow, { guard, write }: Fill, from: Cause): void {
  const { world } = flow;
  const { module, state } = write;
  flow.once(`fill ${module.path} ${write.node.start}`, () => {
    const cause = because(from, `${where(write)} keeps the result in ${state.name}`);
    const ran = (node: Syntax) =>
      world.unitsOn(
        module.path,
        linesReaching(module, [node, ...ancestors(node)].find(isStatement) ?? node),
      );
    const owner = definitionsAround(guard).find(isClass);
    // An object that only tests make dies with them: then only one that neither made it nor stored can have hit.
    const isMadeEarly = () =>
      [...(owner ? world.unitsOn(module.path, linesOf(module, owner)) : [])].some(
        (unit) => unit !== RETIRED && world.map.units[unit]?.kind !== "test",
      );
    const isLasting =
      state.kind !== "attribute" ||
      state.ofClass ||
      (!state.replaced && (outlastsItsMaker(write) || isMadeEarly()));
    const fills = fillsOf(module)(definitionsAround(guard)[0] ?? guard).filter(
      (each) => each.write.state.name === state.name,
    );
    const stored = new Set(
      isKeyed(write) && isLasting ? [] : fills.flatMap((each) => [...ran(each.write.node)]),
    );
    const maker =
      owner && !isLasting && !isMadeEarly()
        ? blockOf(owner).children.find((each) => nameOf(each) === "__init__")
        : undefined;
    for (const unit of maker ? world.unitsOn(module.path, linesOf(module, maker)) : [])
      stored.add(unit);
    const readers = new Set([...ran(guard)].filter((unit) => !stored.has(unit)));
    markRan(
      flow,
      { module, node: guard },
      readers,
      because(cause, `${where({ module, node: guard })} looks there`),
    );
    // Other code may read what was stored, unless it went deep into some object.
    const target =
      write.node.type === "call" ? field(write.node.children[0], "object") : write.node.children[0];
    const holder = target?.type === "subscript" ? target.children[0] : target;
    if (state.kind === "global" && dottedName(holder)?.at(-1) === state.name)
      markState(flow, write, cause);
  });
}

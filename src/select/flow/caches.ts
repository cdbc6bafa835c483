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
  isFunction,
  isStatement,
  linesOf,
  linesReaching,
  nameOf,
  placeOf,
} from "../compare/statements.ts";
import { callersOf } from "./callers.ts";
import { type Fill, fillsOf, isKeyed, isMemoized, MEMOIZING } from "./fills.ts";
import { because, type Cause, type Flow, type Suspect } from "./flow.ts";
import { outlastsItsMaker } from "./hidden-writes.ts";
import { markRan, markSite, where } from "./marks.ts";
import { callTaking, expressionAt } from "./mentions.ts";
import { markName } from "./names.ts";
import { referencesTo } from "./references.ts";
import { markState } from "./state.ts";
import { maskOf, type UnitMask } from "./unit-masks.ts";
import type { Site } from "./world.ts";

/** Code that the units in `ran` ran on their way to a suspect. */
type Step = Site & { ran: UnitMask; cause: Cause };

const MAY_STORE = /cache|memo|lazy|once|singleton|\bglobal\b|^\w+(: .+)? = (\{\}|dict\(\))/im;

/**
 * Only the first test to need a cached value runs the code that makes it. So climb from each
 * suspect, through the callers that the same units ran, and mark the readers of any cache on the way.
 */
export function markCaches(flow: Flow, suspects: readonly Suspect[]): void {
  const { world } = flow;
  const queue: Step[] = suspects.map(({ units, ...site }) => ({ ...site, ran: maskOf(units) }));
  const anyRan = queue.reduce((mask, { ran }) => mask | ran, 0n);
  const isBarren = (path: ProjectPath) =>
    world.unitsBy("testsIn", path).length > 0 &&
    !MAY_STORE.test(world.before.tree.read(path)?.text ?? "");
  const sieve = memoize(
    (path: ProjectPath) => (world.maskOn(path) & anyRan) !== 0n && !isBarren(path),
  );
  const callers = memoize((target: Binding) => callersOf(world, target, sieve));

  for (const step of queue) {
    const { module, node, cause } = step;
    if (flow.everything) return;
    const inside = isFunction(node) || isClass(node) ? functionsIn(node) : [];
    const around = definitionsAround(node).find(isFunction);
    for (const definition of around ? [...inside, around] : inside) {
      markFills(flow, definition, step);
      const ran = step.ran & ~(flow.climbed.get(definition) ?? 0n);
      if (ran === 0n) continue;
      flow.climbed.set(definition, ran | (flow.climbed.get(definition) ?? 0n));
      markKeepers(flow, { module, node: definition }, cause);
      for (const caller of callers(bindingOf(module, definition)))
        queue.push(...stepsUp(flow, caller, nameOf(definition), { ran, cause }));
    }
  }
}

function stepsUp(
  flow: Flow,
  caller: Site,
  callee: string,
  { ran, cause }: Omit<Step, keyof Site>,
): Step[] {
  const { module, node } = caller;
  const place = placeOf(node);
  if (place.in === "function") {
    const both = ran & flow.world.maskOn(module.path, linesReaching(module, place.statement));
    if (both === 0n) return [];
    return [{ module, node, ran: both, cause: because(cause, `${where(caller)} calls ${callee}`) }];
  }
  // As in `rate = lru_cache()(compute_rate)`.
  const call = callTaking(expressionAt(node));
  if (call && MEMOIZING.test(module.text.slice(call.start, call.children[0]?.end)))
    markSite(flow, caller, because(cause, `${where(caller)} keeps its results`));
  return [];
}

/** The stores in a function that come after the step, on the way from a miss. */
function markFills(flow: Flow, definition: Syntax, { module, node, ran, cause }: Step): void {
  for (const fill of fillsOf(module)(definition)) {
    const isOnMissPath = node.start < fill.write.node.end && node.end > fill.guard.start;
    const stored = flow.world.maskOn(module.path, linesOf(module, fill.write.node));
    if (isOnMissPath && (ran & stored) !== 0n) markReaders(flow, fill, cause);
  }
}

/** What keeps a function's whole result: its decorator, or the class that it is a method of. */
function markKeepers(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  if (isMemoized(module)(node))
    flow.once(`memo ${where(site)}`, () => markCallers(flow, site, cause));
  const [owner] = definitionsAround(node);
  const isKept =
    owner && (nameOf(node) === "__missing__" || (isClass(owner) && isMemoized(module)(owner)));
  if (isKept)
    markSite(flow, { module, node: owner }, because(cause, `${nameOf(owner)} keeps the result`));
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

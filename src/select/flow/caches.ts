import type { ProjectPath } from "../../domain/ids.ts";
import { subsetOf } from "../../domain/line-groups.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isDefinition,
  isFunction,
  type LineRange,
  lineAt,
  linesOf,
  linesReaching,
  nameOf,
  placeOf,
} from "../compare/statements.ts";
import { markCallers, markReaders } from "./cache-readers.ts";
import { findCallers } from "./callers.ts";
import { fillsOf, unguardedStoresOf } from "./fills.ts";
import { because, type Cause, type Flow, type Suspect } from "./flow.ts";
import { markImporters } from "./importers.ts";
import { markSite, where } from "./marks.ts";
import { isMemoized, MEMOIZING, storesItsAnswer } from "./memoizers.ts";
import { markState } from "./state.ts";
import { maskOf, type UnitMask } from "./unit-masks.ts";
import type { Site } from "./world.ts";
import { runningParts, type Write } from "./writes.ts";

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
  const suspected = new Set(suspects.flatMap(({ units }) => [...units]));
  // Not by masks: this is asked of every file that holds a word, and a mask is as long as the suite.
  const runners = subsetOf(suspected);
  const isBarren = (path: ProjectPath) =>
    world.unitsBy("testsIn", path).length > 0 &&
    !MAY_STORE.test(world.before.tree.read(path)?.text ?? "");
  const sieve = memoize((path: ProjectPath) => world.wasRunBy(path, runners) && !isBarren(path));
  const callers = findCallers(world, sieve);

  for (const step of queue) {
    const { module, node, cause } = step;
    world.effort.spent++;
    if (flow.isDone()) return;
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
  const statement = place.in === "module" ? place.statement : place.member;
  const line = lineAt(module, node.start);
  const isKept = ([first, last]: LineRange) => first <= line && line <= last;
  if (!isDefinition(statement) && memoizingCallsIn(module)(statement).some(isKept))
    markSite(flow, caller, because(cause, `${where(caller)} keeps its results`));
  return [];
}

const memoizingCallsIn = memoizeWeakly((module: Module) =>
  memoizeWeakly((statement: Syntax) =>
    runningParts(statement)
      .filter(
        ({ type, start, children: [callee] }) =>
          type === "call" && MEMOIZING.test(module.text.slice(start, callee?.end)),
      )
      .map((call) => linesOf(module, call)),
  ),
);

/** The stores in a function that come after the step, on the way from a miss. */
function markFills(flow: Flow, definition: Syntax, { module, node, ran, cause }: Step): void {
  const follows = (write: Write) =>
    node.start < write.node.end &&
    (ran & flow.world.maskOn(module.path, linesOf(module, write.node))) !== 0n;
  for (const fill of fillsOf(module)(definition))
    if (follows(fill.write) && node.end > fill.guard.start) markReaders(flow, fill, cause);
  for (const write of unguardedStoresOf(module)(definition))
    if (follows(write)) markState(flow, write, cause);
}

/** What keeps a function's whole result: its decorator, or the class that it is a method of. */
function markKeepers(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  if (isMemoized(module)(node))
    flow.once(`memo ${where(site)}`, () => markCallers(flow, site, cause));
  const [owner] = definitionsAround(node);
  const isKept = storesItsAnswer(site) || (owner && isClass(owner) && isMemoized(module)(owner));
  if (!isKept) return;
  const step = because(cause, `${nameOf(owner ?? node)} (${where(site)}) keeps the result`);
  if (owner) markSite(flow, { module, node: owner }, step);
  else markImporters(flow, module.path, step);
}

function functionsIn(definition: Syntax): Syntax[] {
  return isFunction(definition) ? [definition] : blockOf(definition).children.filter(isFunction);
}

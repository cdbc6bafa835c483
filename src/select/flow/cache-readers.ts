import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { decoratorNames, membersOf } from "../../languages/python/codebase/classes.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { ancestors, dottedName, field } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isStatement,
  linesOf,
  linesReaching,
  nameOf,
  placeOf,
} from "../compare/statements.ts";
import { type Fill, isKeyed } from "./fills.ts";
import { because, type Cause, type Flow } from "./flow.ts";
import { outlastsItsMaker } from "./hidden-writes.ts";
import { markRan, markSite, where } from "./marks.ts";
import { fragmentsOf } from "./mentions.ts";
import { markName } from "./names.ts";
import { referencesTo } from "./references.ts";
import { markState } from "./state.ts";
import { holdersOfLasting } from "./users.ts";
import type { Site, World } from "./world.ts";

/** A hit never enters a memoized function, so it shows only as a use of the name. */
export function markCallers(flow: Flow, site: Site, from: Cause): void {
  const { module, node } = site;
  const name = nameOf(node);
  const cause = because(from, `${name} (${where(site)}) keeps its result`);
  const place = placeOf(node);
  if (place.in === "module") markName(flow, module.path, name, cause);
  else if (place.in === "function") markSite(flow, site, cause);
  else {
    const uses = usesOfMember(flow.world)(bindingOf(module, node));
    const isOnInstance = decoratorNames(bindingOf(module, node)).includes(
      "functools.cached_property",
    );
    const mayShare = sharersOf(flow, { module, node: place.definition }, site);
    for (const use of uses) {
      const step = because(cause, `${where(use)} uses it`);
      const at = placeOf(use.node);
      if (!isOnInstance || at.in !== "function") markSite(flow, use, step);
      else markRan(flow, use, [...unitsReaching(flow.world, use)].filter(mayShare), step);
    }
  }
}

const usesOfMember = memoizeWeakly((world: World) =>
  memoize((member: Binding) => [
    ...referencesTo(world, member),
    ...fragmentsOf(world, member.name),
  ]),
);

/** Whoever may find what a fill stored. */
export function markReaders(flow: Flow, fill: Fill, from: Cause): void {
  const { guard, write } = fill;
  const { module, state } = write;
  flow.once(`fill ${module.path} ${write.node.start}`, () => {
    const cause = because(from, `${where(write)} keeps the result in ${state.name}`);
    const site = { module, node: guard };
    markRan(flow, site, readersOf(flow, fill), because(cause, `${where(site)} looks there`));
    // Other code may read what was stored, unless it went deep into some object.
    const target =
      write.node.type === "call" ? field(write.node.children[0], "object") : write.node.children[0];
    const holder = target?.type === "subscript" ? target.children[0] : target;
    if (state.kind === "global" && dottedName(holder)?.at(-1) === state.name)
      markState(flow, write, cause);
  });
}

function readersOf(flow: Flow, { guard, write }: Fill): Set<number> {
  const { module, state } = write;
  const looked = [...unitsReaching(flow.world, { module, node: guard })];
  const owner = definitionsAround(guard).find(isClass);
  if (owner && state.kind === "attribute" && !state.ofClass && !outlastsItsMaker(write))
    return new Set(looked.filter(sharersOf(flow, { module, node: owner }, write)));
  // With only one value to keep, a unit that stored it found none.
  const stored = isKeyed(write) ? new Set() : unitsReaching(flow.world, write);
  return new Set(looked.filter((unit) => !stored.has(unit)));
}

/**
 * What a test makes dies with it. So it finds another unit's value on an object only if it made no
 * such object, or can get at one that lasts.
 */
function sharersOf(flow: Flow, owner: Site, filler: Site): (unit: number) => boolean {
  const { world } = flow;
  const [maker] = membersOf(bindingOf(owner.module, owner.node)).get("__init__") ?? [];
  const { module, node } = maker ? { module: maker.scope.module, node: maker.node } : filler;
  const makers = world.unitsOn(module.path, linesOf(module, node));
  const holders = memoize(() => holdersOfLasting(flow, owner));
  return (unit) => flow.canReach(unit) && (!makers.has(unit) || holders(undefined)(unit));
}

function unitsReaching(world: World, { module, node }: Site): Set<number> {
  const statement = [node, ...ancestors(node)].find(isStatement) ?? node;
  return world.unitsOn(module.path, linesReaching(module, statement));
}

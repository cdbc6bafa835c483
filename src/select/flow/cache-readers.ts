import { blockOf } from "../../languages/python/codebase/definitions.ts";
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
import { markName } from "./names.ts";
import { referencesTo } from "./references.ts";
import { markState } from "./state.ts";
import { holdersOfEarly } from "./users.ts";
import type { Site } from "./world.ts";

/** A hit never enters a memoized function, so it shows only as a use of the name. */
export function markCallers(flow: Flow, site: Site, from: Cause): void {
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
  const { world } = flow;
  const { module, state } = write;
  const ran = (node: Syntax) => {
    const statement = [node, ...ancestors(node)].find(isStatement) ?? node;
    return world.unitsOn(module.path, linesReaching(module, statement));
  };
  const owner = definitionsAround(guard).find(isClass);
  const isOnInstance = state.kind === "attribute" && !state.ofClass && !outlastsItsMaker(write);
  if (!owner || !isOnInstance) {
    // With only one value to keep, a unit that stored it found none.
    const stored = isKeyed(write) ? new Set() : ran(write.node);
    return new Set([...ran(guard)].filter((unit) => !stored.has(unit)));
  }
  // What a test makes dies with it. It shares an object only if it got one that another unit made.
  const maker = blockOf(owner).children.find((each) => nameOf(each) === "__init__");
  const makers = maker ? world.unitsOn(module.path, linesOf(module, maker)) : ran(write.node);
  const mayHoldOlder = holdersOfEarly(flow, { module, node: owner });
  return new Set([...ran(guard)].filter((unit) => !makers.has(unit) || mayHoldOlder(unit)));
}

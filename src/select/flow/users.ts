import { memoizeWeakly } from "../../domain/memo.ts";
import { RETIRED } from "../../domain/test-map.ts";
import { linesOf, linesReaching, nameOf, placeOf } from "../compare/statements.ts";
import { markEffects } from "./effects.ts";
import { because, type Cause, Flow } from "./flow.ts";
import { markRan, markSite, markUnits, unitsOfStatement, where } from "./marks.ts";
import { markName } from "./names.ts";
import { earlyUnitsOf } from "./phases.ts";
import { settle } from "./settle.ts";
import { FEW_TESTS, type Site, testsUnder, type World } from "./world.ts";

/** Code that may look into a definition. */
export type Lookup = Site & {
  /** It names no member, as `dir(x)` does not, and so looks into whatever it is given. */
  isGeneral?: boolean;
  /** It moves the text to where another lookup finds it. Should that fail at import, loading shows it. */
  onlyCopies?: boolean;
};

/** Marks the units that ran one of `lookups`, or are among `others`, and can also get at `owner`. */
export function markUsersAmong(
  flow: Flow,
  owner: Site,
  lookups: readonly Lookup[],
  others: readonly number[],
  cause: Cause,
): void {
  const { world } = flow;
  const among = (units: Iterable<number>): Set<number> => {
    const asked = [...units].flatMap((index) =>
      world.map.units[index]?.kind === "fixture" ? world.unitsBy("uses", index) : index,
    );
    if (asked.every((index) => flow.units.has(index))) return new Set(asked);
    const users = usersOf(flow, owner);
    return new Set(
      asked.filter((index) => users.everything || index === RETIRED || users.units.has(index)),
    );
  };
  markUnits(flow, among(others), cause);
  for (const lookup of lookups) {
    const { module, node } = lookup;
    const step = because(cause, `${where(lookup)} may look at it`);
    const place = placeOf(node);
    if (place.in === "function") {
      const ran = [...world.unitsOn(module.path, linesReaching(module, place.statement))].filter(
        (unit) => !lookup.onlyCopies || !earlyUnitsOf(world).has(unit),
      );
      markRan(flow, { module, node: place.statement }, among(ran), step);
    } else if (
      !lookup.onlyCopies &&
      (!lookup.isGeneral || usersOf(flow, owner).loads.has(module.path))
    ) {
      markSite(flow, lookup, step);
    }
  }
}

/** All that can get hold of a class or a function, or of what is made from it. */
export function usersOf({ world }: Flow, owner: Site): Flow {
  return explore(world, `users ${where(owner)}`, (users, cause) => {
    for (const unit of unitsOfStatement(users, owner)) users.units.set(unit, cause);
    // Calling a plain function hands it to nobody. Running a method takes having the object.
    if (owner.node.type === "function_definition") users.ignoredCallee = owner.node;
    else markUnits(users, unitsWithin(world, owner), cause);
    markName(users, owner.module.path, nameOf(owner.node), cause);
    markEffects(users, owner, cause);
  });
}

/** Whether a unit can get at an object of the class that an import or a shared fixture had. */
export function holdsEarly({ world }: Flow, owner: Site, unit: number): boolean {
  const holders = explore(world, `holders ${where(owner)}`, (flow, cause) => {
    const isEarly = (each: number) => each !== RETIRED && world.map.units[each]?.kind !== "test";
    markUnits(flow, [...unitsWithin(world, owner)].filter(isEarly), cause);
  });
  return holders.everything !== undefined || holders.units.has(unit);
}

function unitsWithin(world: World, { module, node }: Site): Set<number> {
  return world.unitsOn(module.path, linesOf(module, node));
}

const explored = memoizeWeakly((_: World) => new Map<string, Flow>());

/** Follows some marks in a flow of their own, to see how far they go. */
function explore(world: World, key: string, mark: (flow: Flow, cause: Cause) => void): Flow {
  const known = explored(world).get(key);
  if (known) return known;
  const cause = { step: key };
  // Should the search come back to this question, it gets the safe answer.
  const unfinished = new Flow(world);
  unfinished.reachAll(cause);
  explored(world).set(key, unfinished);

  const flow = new Flow(world, Math.max(world.testCount / 2, FEW_TESTS));
  mark(flow, cause);
  settle(flow);
  for (const [path, reason] of flow.whole) markUnits(flow, testsUnder(world, path), reason);
  explored(world).set(key, flow);
  return flow;
}

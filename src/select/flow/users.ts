import { memoizeWeakly } from "../../domain/memo.ts";
import { RETIRED } from "../../domain/test-map.ts";
import { membersOf } from "../../languages/python/codebase/classes.ts";
import { bindingOf, linesOf, linesReaching, nameOf, placeOf } from "../compare/statements.ts";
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
  const lookers = lookups.map((lookup) => ({ lookup, units: lookersAt(world, lookup) }));
  const isSettled = (units: readonly number[] | undefined) => units?.length === 0;
  if (isSettled(others) && lookers.every(({ units }) => isSettled(units))) return;

  const users = usersOf(flow, owner);
  // Whatever follows from a look, through a cache or an import, stays among those who can get at it.
  const among = users.everything
    ? flow
    : new Flow(world, flow.enough, (unit) => unit === RETIRED || users.units.has(unit));
  markUnits(among, others, cause);
  for (const { lookup, units } of lookers) {
    const { module, node, isGeneral } = lookup;
    const step = because(cause, `${where(lookup)} may look at it`);
    const place = placeOf(node);
    if (place.in === "function")
      markRan(among, { module, node: place.statement }, units ?? [], step);
    else if (!units && (!isGeneral || users.everything || users.loads.has(module.path)))
      markSite(among, lookup, step);
  }
  if (among === flow) return;
  settle(among);
  flow.absorb(among);
}

/** Undefined if the lookup is at a top level, and so is followed by name. */
function lookersAt(world: World, { module, node, onlyCopies }: Lookup): number[] | undefined {
  const place = placeOf(node);
  if (place.in !== "function") return onlyCopies ? [] : undefined;
  return [...world.unitsOn(module.path, linesReaching(module, place.statement))]
    .filter((unit) => !onlyCopies || !earlyUnitsOf(world).has(unit))
    .flatMap((unit) =>
      world.map.units[unit]?.kind === "fixture" ? world.unitsBy("uses", unit) : unit,
    );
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

/** Tells whether a unit can get at an object of the class that outlives a test. */
export function holdersOfLasting({ world }: Flow, owner: Site): (unit: number) => boolean {
  const holders = explore(world, `holders ${where(owner)}`, (flow, cause) => {
    const isEarly = (each: number) => each !== RETIRED && world.map.units[each]?.kind !== "test";
    markUnits(flow, [...unitsWithin(world, owner)].filter(isEarly), cause);
    // Or a test made it, and a cache keeps it.
    const members = membersOf(bindingOf(owner.module, owner.node));
    for (const { scope, node } of ["__init__", "__new__"].flatMap(
      (name) => members.get(name) ?? [],
    )) {
      const maker = { module: scope.module, node };
      flow.suspects.push({ ...maker, units: unitsWithin(world, maker), cause });
    }
  });
  return (unit) => holders.everything !== undefined || holders.units.has(unit);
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

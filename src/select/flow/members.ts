import { matchesName } from "../../config/pytest-config.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { RETIRED } from "../../domain/test-map.ts";
import { decoratorNames } from "../../languages/python/codebase/classes.ts";
import { outsideName } from "../../languages/python/codebase/names.ts";
import { ancestors, calledName, type Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  isStatement,
  linesOf,
  linesReaching,
  nameOf,
  placeOf,
  scopeAt,
} from "../compare/statements.ts";
import { foreignDecoratorsOf, isOpenClass } from "./classes.ts";
import { markEffects } from "./effects.ts";
import { because, type Cause, Flow, keepFirst } from "./flow.ts";
import {
  markRan,
  markSite,
  markTopLevel,
  markUnits,
  markWithin,
  unitsOfStatement,
  where,
} from "./marks.ts";
import { callTaking, expressionAt, fragmentsOf, type Mention, mentionsOf } from "./mentions.ts";
import { markName } from "./names.ts";
import { doctestsOf } from "./pytest-names.ts";
import { settle } from "./settle.ts";
import { FEW_TESTS, type Site, testsUnder, type World } from "./world.ts";

/** Methods that Python, its standard library or pytest call on whatever object has them. */
const PROTOCOL =
  /^(__\w+__|_\w+_|_(asdict|replace|fields)|pytest_\w+|(set_?up|tear_?down)\w*|keys|popitem|insert|append|add|discard|items|values|get|copy|update|read\w*|write\w*|seek\w*|tell|flush|close|closed|fileno|isatty|encoding|errors|buffer|name|mode|throw|send|a(close|send|throw)|find_\w+|(create|exec|load)_module|get_(source|code|data)|invalidate_caches|filter|format|default|denominator|numerator|real|imag)$/i;
const LISTS_MEMBERS = ["dir", "vars", "getmembers", "__dict__", "create_autospec"];
const READS_PROSE = [
  "__doc__",
  "getdoc",
  "help",
  "pydoc",
  "doctest",
  "getsource",
  "__annotations__",
  "get_annotations",
  "get_type_hints",
  "signature",
  "getfullargspec",
];
const IGNORES_PROSE =
  /^(isinstance|issubclass|cast|raises|warns|super|map|filter|sorted|partial|assert\w*|(get|set|has)attr|object|TypeVar)$/;

/** A method was added, removed or given another header. `versions` are its old and new forms. */
export function markMember(flow: Flow, owner: Site, versions: readonly Site[], from: Cause): void {
  const { world } = flow;
  const name = nameOf(versions[0]?.node ?? owner.node);
  const recorded = versions.filter(({ module }) => module.codebase === world.before);
  for (const site of recorded) markWithin(flow, site, because(from, `${name} is entered`));

  const isTest =
    matchesName([...world.before.config.pythonFunctions, "test"], name) &&
    !versions.some(isFixture);
  const isForeign = (each: Site) =>
    isFixture(each) || foreignDecoratorsOf(bindingOf(each.module, each.node)).length > 0;
  for (const site of versions) markEffects(flow, site, from);
  if (
    !isTest &&
    (versions.some(isForeign) ||
      PROTOCOL.test(name) ||
      isOpenClass(bindingOf(owner.module, owner.node)))
  ) {
    markTopLevel(flow, owner, from);
    return;
  }

  const follow = () => {
    const cause = because(from, `that affects ${nameOf(owner.node)}.${name}`);
    const mentions = [...mentionsOf(world, name), ...fragmentsOf(world, name)];
    // Without its implementation of an abstract method, a class can no longer be made.
    if (mentions.some(isAbstract)) markTopLevel(flow, owner, cause);
    const lookups = [...mentions.filter(mayLookUpMember), ...listersOf(world)];
    const others = [...world.unitsBy("testNamed", name), ...world.unitsBy("names", name)];
    markUsersAmong(flow, owner, lookups, others, cause);
    const heirs = isTest ? usersOf(flow, owner) : undefined;
    if (heirs?.everything) flow.reachAll(because(cause, "any test class may inherit it"));
    for (const path of heirs?.collects.keys() ?? []) keepFirst(flow.collects, path, cause);
  };
  flow.once(`member ${where(owner)} ${name}`, () => flow.postponed.push(follow));
}

/** Only the docstring or the annotations of a definition changed. */
export function markProse(flow: Flow, site: Site, cause: Cause): void {
  const { world } = flow;
  const { module, node } = site;
  markUnits(flow, doctestsOf(world, module.path, node), because(cause, "it is a doctest"));
  const place = placeOf(node);
  const top = place.in === "module" ? place.statement : place.definition;
  const isTest =
    matchesName(world.before.config.pythonFunctions, nameOf(node)) ||
    matchesName(world.before.config.pythonClasses, nameOf(top));
  const definitions = [...new Set([node, top])].map((each) => bindingOf(module, each));
  const isShown = definitions.some(
    (each) =>
      foreignDecoratorsOf(each).some((name) => name !== "dataclasses.dataclass") ||
      (each.kind === "class" && isOpenClass(each)),
  );
  if (place.in === "function" || (isShown && !isTest)) {
    markSite(flow, site, cause);
    return;
  }
  const handedOver = [...new Set([nameOf(node), nameOf(top)])]
    .flatMap((name) =>
      mentionsOf(world, name, (_, text, at) =>
        /^\s*[,)]/.test(text.slice(at + name.length, at + name.length + 40)),
      ),
    )
    .filter(({ node: each, role }) => {
      const call =
        role === "name" || role === "attribute" ? callTaking(expressionAt(each)) : undefined;
      return call !== undefined && !IGNORES_PROSE.test(calledName(call));
    });
  flow.postponed.push(() =>
    markUsersAmong(
      flow,
      { module, node: top },
      [...proseReadersOf(world), ...handedOver],
      [],
      cause,
    ),
  );
}

/** Marks the units that ran one of `lookups`, or are among `others`, and can also get at `owner`. */
function markUsersAmong(
  flow: Flow,
  owner: Site,
  lookups: readonly Mention[],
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
      const ran = world.unitsOn(module.path, linesReaching(module, place.statement));
      markRan(flow, { module, node: place.statement }, among(ran), step);
    } else if (!isGeneral(world, lookup) || usersOf(flow, owner).loads.has(module.path)) {
      markSite(flow, lookup, step);
    }
  }
}

const usersByOwner = memoizeWeakly((_: World) => new Map<Syntax, Flow>());

/** All that can get hold of a class or a function, or of what is made from it. */
function usersOf({ world }: Flow, owner: Site): Flow {
  const known = usersByOwner(world).get(owner.node);
  if (known) return known;
  const users = new Flow(world, Math.max(world.testCount / 2, FEW_TESTS));
  // Should the search come back to this class, it gets the safe answer.
  const unfinished = new Flow(world);
  unfinished.reachAll({ step: "" });
  usersByOwner(world).set(owner.node, unfinished);
  const cause = { step: `${nameOf(owner.node)} is used` };
  for (const unit of unitsOfStatement(users, owner)) users.units.set(unit, cause);
  // Running its code takes having it, but keeps nothing for another.
  markUnits(users, world.unitsOn(owner.module.path, linesOf(owner.module, owner.node)), cause);
  markName(users, owner.module.path, nameOf(owner.node), cause);
  markEffects(users, owner, cause);
  settle(users);
  for (const [path, reason] of users.whole) markUnits(users, testsUnder(world, path), reason);
  usersByOwner(world).set(owner.node, users);
  return users;
}

const listersOf = memoizeWeakly((world: World) =>
  LISTS_MEMBERS.flatMap((word) =>
    mentionsOf(
      world,
      word,
      (_, text, at) =>
        !/^(self\.__dict__|vars\(self\))/.test(
          text.slice(word === "vars" ? at : Math.max(at - 5, 0), at + 10),
        ),
    ),
  ).filter(({ node, role }) =>
    node.text === "__dict__" ? role === "attribute" : expressionAt(node).field === "function",
  ),
);

const proseReadersOf = memoizeWeakly((world: World) =>
  READS_PROSE.flatMap((word) => mentionsOf(world, word)).filter(({ node, role }) => {
    const expression = expressionAt(node);
    if (node.text.startsWith("__")) return role !== "docstring" && expression.field !== "left";
    return /^(pydoc|doctest)$/.test(node.text) ? role === "name" : expression.field === "function";
  }),
);

function isGeneral(world: World, lookup: Mention): boolean {
  return listersOf(world).includes(lookup) || proseReadersOf(world).includes(lookup);
}

function mayLookUpMember({ module, node, role, annotates }: Mention): boolean {
  if (annotates) return false;
  // Templates and format strings name attributes too, but prose does not.
  if (role === "string")
    return /^[\w.]+$/.test(node.text) || /[{%]/.test(node.text) || placeOf(node).in === "function";
  if (role === "name") return placeOf(node).in === "class";
  return (
    role === "attribute" &&
    !outsideName(scopeAt(module, node), node.parent?.children[0]).includes(".")
  );
}

function isAbstract({ module, node, role }: Mention): boolean {
  const statement = role === "definition" ? ancestors(node).find(isStatement) : undefined;
  return (
    statement !== undefined && module.text.slice(statement.start, node.start).includes("abstract")
  );
}

function isFixture({ module, node }: Site): boolean {
  return decoratorNames(bindingOf(module, node)).some((name) => name.endsWith("fixture"));
}

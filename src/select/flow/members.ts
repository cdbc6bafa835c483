import { matchesName } from "../../config/pytest-config.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorNames } from "../../languages/python/codebase/classes.ts";
import { parametersOf } from "../../languages/python/codebase/definitions.ts";
import { outsideName } from "../../languages/python/codebase/names.ts";
import { ancestors, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isStatement,
  nameOf,
  placeOf,
  scopeAt,
} from "../compare/statements.ts";
import { foreignDecoratorsOf, isOpenClass } from "./classes.ts";
import { markEffects } from "./effects.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markTopLevel, markWithin, where } from "./marks.ts";
import { expressionAt, fragmentsOf, type Mention, mentionsOf } from "./mentions.ts";
import { type Lookup, markUsersAmong, usersOf } from "./users.ts";
import type { Site, World } from "./world.ts";

/** Methods that Python, its standard library or pytest call on whatever object has them. */
const PROTOCOL =
  /^(__\w+__|_\w+_|_(asdict|replace|fields)|pytest_\w+|(set_?up|tear_?down)\w*|keys|popitem|insert|append|add|discard|items|values|get|copy|update|read\w*|write\w*|seek\w*|tell|flush|close|closed|fileno|isatty|encoding|errors|buffer|name|mode|throw|send|a(close|send|throw)|find_\w+|(create|exec|load)_module|get_(source|code|data)|invalidate_caches|filter|format|default|denominator|numerator|real|imag)$/i;
const LISTS_MEMBERS = ["dir", "vars", "getmembers", "__dict__", "create_autospec"];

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
    // The code under test does not look for the tests.
    const { isTestCode } = world.before;
    const isOwnTest = isTest && isTestCode(owner.module.path);
    const lookups = [...mentions.filter(mayLookUpMember), ...listersOf(world)].filter(
      ({ module }) => !isOwnTest || isTestCode(module.path),
    );
    const others = [...world.unitsBy("testNamed", name), ...world.unitsBy("names", name)];
    markUsersAmong(flow, owner, lookups, others, cause);
    const heirs = isTest ? usersOf(flow, owner) : undefined;
    // Collecting is enough: the tests of that name are marked, and a new one runs by itself.
    const files = heirs?.everything ? world.map.suiteFiles : (heirs?.collects.keys() ?? []);
    for (const path of files) keepFirst(flow.collects, path, cause);
  };
  flow.once(`member ${where(owner)} ${name}`, () => flow.postponed.push(follow));
}

const listersOf = memoizeWeakly((world: World): Lookup[] =>
  LISTS_MEMBERS.flatMap((word) => mentionsOf(world, word))
    .filter(mayListMembers)
    .map((mention) => ({ ...mention, isGeneral: true })),
);

/** An instance's own `__dict__` holds no methods, and nor does one entry of a `__dict__` list any. */
function mayListMembers({ module, node, role }: Mention): boolean {
  const expression = expressionAt(node);
  const from = (start: number) => module.text.slice(start, expression.end + 8);
  if (node.text !== "__dict__")
    return expression.field === "function" && !from(node.start).startsWith("vars(self)");
  return (
    role === "attribute" &&
    expression.field !== "left" &&
    !isDescribedInstance(field(expression, "object")) &&
    !/^self\.__dict__|__dict__(\[|\.(get|pop|update)\()["']/.test(from(expression.start))
  );
}

/** The object on which a descriptor's method is at work. */
function isDescribedInstance(receiver: Syntax | undefined): boolean {
  const [method] = receiver ? definitionsAround(receiver) : [];
  return (
    method !== undefined &&
    /^__(get|set|delete)__$/.test(nameOf(method)) &&
    parametersOf(method)[1]?.name === receiver?.text
  );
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

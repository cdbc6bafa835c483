import { matchesName } from "../../config/pytest-config.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { resolveExpression } from "../../languages/python/codebase/names.ts";
import { ancestors, calledName, field } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  isClass,
  isStatement,
  nameOf,
  placeOf,
  scopeAt,
} from "../compare/statements.ts";
import { mayShow } from "./classes.ts";
import { because, type Cause, type Flow } from "./flow.ts";
import { markSite, markUnits, where } from "./marks.ts";
import { callTaking, expressionAt, type Mention, mentionsOf } from "./mentions.ts";
import { doctestsOf } from "./pytest-names.ts";
import { heirsOf } from "./references.ts";
import { type Lookup, markUsersAmong } from "./users.ts";
import type { Sieve } from "./word-search.ts";
import { lineAround } from "./word-search.ts";
import type { Site, World } from "./world.ts";

/** The parts of a definition that only code which inspects it can see. */
export type Prose = "docstring" | "annotation";

const READERS: Record<Prose, string[]> = {
  docstring: ["__doc__", "getdoc", "help", "pydoc", "doctest"],
  annotation: [
    "__annotations__",
    "get_annotations",
    "get_type_hints",
    "signature",
    "getfullargspec",
    "help",
    "pydoc",
  ],
};
const IGNORES_PROSE =
  /^(isinstance|issubclass|cast|raises|warns|super|map|filter|sorted|partial|assert\w*|(get|set|has)attr|object|TypeVar)$/;

/** Only the docstring or the annotations of a definition changed. */
export function markProse(flow: Flow, site: Site, prose: Prose, cause: Cause): void {
  const { world } = flow;
  const { module, node } = site;
  markUnits(flow, doctestsOf(world, module.path, node), because(cause, "it is a doctest"));
  const place = placeOf(node);
  const top = place.in === "module" ? place.statement : place.definition;
  const isTest =
    matchesName(world.before.config.pythonFunctions, nameOf(node)) ||
    matchesName(world.before.config.pythonClasses, nameOf(top));
  const isShown = [node, top].some((each) => mayShow(bindingOf(module, each), prose));
  if (place.in === "function" || (isShown && !isTest) || usesOwnDocstring(site)) {
    markSite(flow, site, cause);
    return;
  }
  const follow = () => {
    const readers = readersOf(world)(prose);
    const handedOver = [...new Set([nameOf(node), nameOf(top)])].flatMap((name) =>
      handoversOf(world, name),
    );
    // A library that reads a class reads its bases too, as pydantic does a mixin's fields.
    for (const heir of isClass(top) && !isTest
      ? heirsOf(world, bindingOf(module, top), inClassLine)
      : []) {
      if (mayShow(heir, prose))
        markSite(flow, { module: heir.scope.module, node: heir.node }, cause);
    }
    markUsersAmong(flow, { module, node: top }, [...readers, ...handedOver], [], cause);
  };
  flow.once(`${prose} ${where(site)}`, () => flow.postponed.push(follow));
}

/** A base stands on a `class` line, or on one of its own. */
const inClassLine: Sieve = (_, text, at) => /^\s*(class |[\w.,\s]+$)/.test(lineAround(text, at));

/** Whatever is given a definition as an argument may inspect it. */
function handoversOf(world: World, name: string): Mention[] {
  const endsArgument = (text: string, end: number) => /^\s*[,)]/.test(text.slice(end, end + 40));
  return mentionsOf(world, name, (_, text, at) => endsArgument(text, at + name.length)).filter(
    ({ node, role }) => {
      const call =
        role === "name" || role === "attribute" ? callTaking(expressionAt(node)) : undefined;
      return call !== undefined && !IGNORES_PROSE.test(calledName(call));
    },
  );
}

const readersOf = memoizeWeakly((world: World) =>
  memoize((prose: Prose): Lookup[] => {
    const words = new Set(READERS[prose]);
    const readers: Lookup[] = [];
    for (const word of words) {
      const isAttribute = word.startsWith("__") || !READERS[prose].includes(word);
      for (const mention of mentionsOf(world, word)) {
        if (!reads(mention, isAttribute) || (isAttribute && !isOfDefinition(mention))) continue;
        const copy = isAttribute ? copyMadeBy(mention) : undefined;
        if (copy) words.add(copy);
        readers.push({ ...mention, isGeneral: true, onlyCopies: copy !== undefined });
      }
    }
    return readers;
  }),
);

function reads({ node, role }: Mention, isAttribute: boolean): boolean {
  const expression = expressionAt(node);
  if (role === "string") return isAttribute && /^\w+$|[{%]/.test(node.text);
  if (isAttribute)
    return role !== "docstring" && role !== "definition" && expression.field !== "left";
  return /^(pydoc|doctest)$/.test(node.text) ? role === "name" : expression.field === "function";
}

/** The private attribute that gets the text, as in `wrapper.__doc__ = function.__doc__ + note`. */
function copyMadeBy({ node }: Mention): string | undefined {
  const [assignment] = ancestors(node).find(isStatement)?.children ?? [];
  const isAssignment = assignment?.type.endsWith("assignment");
  const attribute = isAssignment ? field(assignment?.children[0], "attribute")?.text : undefined;
  const isWhole = expressionAt(node).parent === assignment;
  return attribute === "__doc__" || (isWhole && attribute?.startsWith("_")) ? attribute : undefined;
}

/** A bare `__doc__`, like `module.__doc__`, is a module's own, and a library's is not ours. */
function isOfDefinition({ module, node }: Mention): boolean {
  if (node.field !== "attribute") return node.text !== "__doc__" || node.type !== "identifier";
  const subject = resolveExpression(scopeAt(module, node), field(node.parent, "object"));
  return subject?.kind !== "module" && subject?.kind !== "external";
}

/** In the body of a class, a bare `__doc__` is that of the class. */
function usesOwnDocstring({ module, node }: Site): boolean {
  return (
    isClass(node) &&
    /(?<![\w.]|def |@)__doc__\b(?! *=)/.test(module.text.slice(node.start, node.end))
  );
}

import { posix } from "node:path";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import {
  assignedValue,
  resolveExpression,
  resolveImport,
  visibleBindings,
} from "../../languages/python/codebase/names.ts";
import type { Scope } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  dottedName,
  field,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { scopeAt } from "../compare/statements.ts";
import { givenFor } from "./hidden-writes.ts";
import { namesOfModule, stemOf } from "./importers.ts";
import { callTaking, expressionAt, isBeingBound, type Mention, mentionsOf } from "./mentions.ts";
import { referencesTo } from "./references.ts";
import type { Sieve } from "./word-search.ts";
import { lineAround } from "./word-search.ts";
import type { Site, World } from "./world.ts";

/** `only` is the one name that it reads, as in `getattr(module, "name")`. */
export type WholesaleUse = Mention & { only: string | undefined };

/** With these, code in a module reaches its own names without writing them. */
const OWN_NAMESPACE = ["globals", "eval", "exec"];
const RENAMING = /^[\s\\]+as[\s\\]+([^\s,;)#:]+)/;
/** What follows a module's name where the module is not just asked for one attribute. */
const AFTER_VALUE =
  /^(\.__(dict|getattribute)__|\s*([^\w\s./`'"(-]|$)|[ \t]*\r?\n|\s+(if|else|or|and|is|in|not|for|as)\b)/;
const ONLY_AN_IMPORT = /^\s*(import |from \S+ import )[^;]*$/;
const MAX_CALLS = 2;
const BY_NAME = /^((get|set|has|del)attr|object|spy)$/;

/** The code that takes a module as a value, and so can read any name in it. */
export const wholesaleUsesOf = memoizeWeakly((world: World) =>
  memoize((path: ProjectPath): WholesaleUse[] => {
    const own = OWN_NAMESPACE.flatMap((word) => mentionsOf(world, word, (other) => other === path));
    const isLookup: Sieve = (_, text, at) => text.startsWith("sys.modules[", at - 4);
    const anyName = [
      ...own.filter(({ role, node }) => role === "name" && node.field === "function"),
      ...mentionsOf(world, "modules", isLookup).filter((each) => mayLookUp(world, each, path)),
    ];
    return [
      ...anyName.map((each) => ({ ...each, only: attributeTaken(each) })),
      ...escapesOf(world, path),
    ];
  }),
);

/** The `name` of `sys.modules[key].name`. */
function attributeTaken({ node }: Mention): string | undefined {
  const name = field(node.parent?.parent?.parent, "attribute")?.text;
  return node.text === "modules" && !/^__(dict|getattribute)__$/.test(name ?? "")
    ? name
    : undefined;
}

function textOf({ scope, node }: { scope: Scope; node: Syntax }): string {
  return scope.module.text.slice(node.start, node.end);
}

function aliasesOf(world: World, word: string): string[] {
  const aliasAt = (text: string, at: number) =>
    RENAMING.exec(text.slice(at + word.length, at + word.length + 200))?.[1];
  return world
    .search(word, (_, text, at) => aliasAt(text, at) !== undefined)
    .flatMap(({ text, offsets }) => offsets.flatMap((at) => aliasAt(text, at) ?? []));
}

function escapesOf(world: World, path: ProjectPath): WholesaleUse[] {
  // Found in the text, since nearly every file of a project may import its package.
  const aliases = new Set(namesOfModule(world, path));
  for (const word of aliases) for (const alias of aliasesOf(world, word)) aliases.add(alias);
  return [...aliases].flatMap((word) => {
    const mayEscape: Sieve = (_, text, at) =>
      AFTER_VALUE.test(text.slice(at + word.length, at + word.length + 20)) &&
      !ONLY_AN_IMPORT.test(lineAround(text, at));
    return mentionsOf(world, word, mayEscape).flatMap((mention) => {
      const expression = expressionAt(mention.node);
      const isValue =
        (mention.role === "name" && !isBeingBound(mention.node)) || mention.role === "attribute";
      if (!isValue || !isModule(mention, expression, path)) return [];
      // The map knows which names each doctest uses.
      if (mention.module.text.startsWith("doctest_namespace[", expression.parent?.start)) return [];
      const call = callTaking(expression);
      const only = BY_NAME.test(calledName(call))
        ? stringValue(positionalArguments(call)[1])
        : undefined;
      return { ...mention, only };
    });
  });
}

function mayLookUp(world: World, { module, node, role }: Mention, path: ProjectPath): boolean {
  const lookup = node.parent?.parent;
  if (role !== "attribute") return false;
  if (lookup?.field === "left" || lookup?.parent?.type === "delete_statement") return false;
  return mayName(world, { module, node: lookup?.children[1] ?? node }, path);
}

/** Whether an expression may be this module's name. A parameter is traced to what its callers give. */
export function mayName(world: World, site: Site, path: ProjectPath, calls = MAX_CALLS): boolean {
  const { module, node } = site;
  if (node.text === "__name__") return module.path === path;
  const literal = stringValue(node);
  if (literal !== undefined) return literal.endsWith(stemOf(path));

  const scope = scopeAt(module, node);
  // Of `f"codecs.iso{number}"`, `iso` is known.
  const [, start] = /^f["']([\w.]*)\{/.exec(textOf(assignedValue(scope, node))) ?? [];
  if (start) return `${path} ${namesOfModule(world, path)}`.includes(start.split(".").at(-1) ?? "");
  const owner = field(node, "attribute")?.text === "__name__" ? field(node, "object") : undefined;
  if (resolveExpression(scope, owner)?.kind === "module") return isModule(site, owner, path);

  const [parameter, other] = scope.names.get(node.text) ?? [];
  if (parameter?.kind !== "parameter" || other || !scope.owner || calls === 0) return true;
  if (scope.owner.scope.owner || decoratorsOf(scope.owner.node).length > 0) return true;
  const isRenamed = aliasesOf(world, scope.owner.name).some((alias) => alias !== scope.owner?.name);
  return (
    isRenamed ||
    referencesTo(world, scope.owner).some((use) => {
      const callee = expressionAt(use.node);
      const given =
        callee.field === "function" && callee.parent && givenFor(parameter, callee.parent);
      return !given || mayName(world, { module: use.module, node: given }, path, calls - 1);
    })
  );
}

export function isModule(
  { module, node }: Site,
  expression: Syntax | undefined,
  path: ProjectPath,
): boolean {
  const scope = scopeAt(module, node);
  const [root = "", ...rest] = dottedName(expression) ?? [];
  // Branches may import different modules under one name.
  const imported = visibleBindings(scope, root).flatMap(({ source, scope: home }) =>
    source ? resolveImport(home.module, source, rest) : [],
  );
  // Of two modules with one name, the resolver may have picked the other.
  const isNamesake = (other: ProjectPath) =>
    other === path || (stemOf(other) === stemOf(path) && !hasPackage(other));
  const hasPackage = (other: ProjectPath) =>
    module.codebase.tree.has(posix.join(other, "../__init__.py"));
  return [resolveExpression(scope, expression), ...imported].some(
    (target) => target?.kind === "module" && isNamesake(target.module.path),
  );
}

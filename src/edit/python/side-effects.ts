import type { ProjectPath } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf } from "../../languages/python/codebase/classes.ts";
import {
  doesNothing,
  isScriptGuard,
  undecorated,
} from "../../languages/python/codebase/definitions.ts";
import { outsideName } from "../../languages/python/codebase/names.ts";
import { type Binding, type Module, writtenBy } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  dottedName,
  expressionOf,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { filesOf, type ImportItem, loadTimeImports } from "./import-items.ts";

const HARMLESS_CALL = new RegExp(
  `^(${[
    "(abc|collections|contextlib|dataclasses|datetime|decimal|enum|fractions|functools)\\..*",
    "(itertools|math|os\\.path|pathlib|platform|re|string|textwrap|typing|typing_extensions)\\..*",
    "(attrs?|hypothesis\\.strategies|pytest\\.mark)\\..*|pydantic\\.(Field|ConfigDict|\\w*validator)",
    "pytest(_asyncio)?\\.fixture|pytest\\.param|unittest\\.(skip\\w*|expectedFailure)",
    "(unittest\\.)?mock\\.(\\w*Mock|patch(\\.\\w+)?)|logging\\.getLogger|shutil\\.which",
    "os\\.(getenv|environ\\.get)|json\\.(loads|dumps)",
    "bool|bytes|classmethod|dict|float|frozenset|hasattr|int|isinstance|len|list|max|min|object",
    "property|range|set|sorted|staticmethod|str|tuple|type|zip",
  ].join("|")})$`,
);
/** Whatever they are called on. */
const HARMLESS_METHOD =
  /^(absolute|deleter|encode|format|items|join|joinpath|keys|lower|[lr]?strip|resolve|setter|split|splitlines|startswith|values)$/;
const DEFERRED_OR_DECLARED = /^(import_|future_import_|type_alias_|pass_)|_definition$|^(if|try)_/;

/** Whether running a statement of a module or class may do more than bind names. */
export function actsOnLoad(
  module: Module,
  statement: Syntax,
  counts: (part: Syntax) => boolean = () => true,
): boolean {
  const runsOnLoad = (node: Syntax) =>
    counts(node) &&
    !(node.field === "body" && /^(function_definition|lambda)$/.test(node.parent?.type ?? "")) &&
    !isScriptGuard(node);
  return (
    !isScriptGuard(statement) &&
    descendants(statement, runsOnLoad).some((node) => acts(module, node))
  );
}

function acts(module: Module, node: Syntax): boolean {
  if (node.type === "call") return !isHarmless(module, node);
  if (node.type === "decorator") return !isHarmless(module, node.children[0]);
  if (node.type === "class_definition") return mayRegisterItself(module, node);
  if (writtenBy(node).some(({ type }) => type !== "identifier")) return true;
  if (!node.type.endsWith("_statement") || DEFERRED_OR_DECLARED.test(node.type)) return false;
  return !doesNothing(node) && expressionOf(node)?.type !== "assignment";
}

function isHarmless(module: Module, node: Syntax | undefined): boolean {
  const method = node?.type === "call" ? node.children[0] : node;
  const name = calledName(node) || dottedName(node)?.at(-1) || "";
  return (
    HARMLESS_CALL.test(outsideName(module.scope, node)) ||
    (method?.type === "attribute" && HARMLESS_METHOD.test(name))
  );
}

/** Its bases may keep a list of their subclasses, as an ORM's or a plugin system's do. */
function mayRegisterItself(module: Module, node: Syntax): boolean {
  const name = field(node, "name")?.text ?? "";
  const owner: Binding = { name, node, kind: "class", scope: module.scope, conditional: false };
  const { classes, outsideBases } = lineageOf(owner);
  const watchesSubclasses = (base: Binding) =>
    /__init_subclass__|__subclasses__/.test(base.scope.module.text);
  const hasMetaclass = (each: Binding) =>
    field(undecorated(each.node), "superclasses")?.children.some(
      ({ type }) => type === "keyword_argument",
    );
  const isPlain = (base: string) =>
    /^(\w+|(abc|collections|enum|io|typing|unittest|django\.test|pydantic)\..*)$/.test(base);
  return (
    classes.slice(1).some(watchesSubclasses) ||
    classes.some(hasMetaclass) ||
    !outsideBases.every(isPlain)
  );
}

/** The project's modules that an import loads, directly or not. */
export function modulesLoadedBy(importer: Module, item: ImportItem): Module[] {
  return filesOf(importer, item).flatMap((path) => {
    const module = importer.codebase.module(path);
    return module ? closureOf(module) : [];
  });
}

/** Those of them whose loading may change something that a test can see. */
export function effectsOf(importer: Module, item: ImportItem): ProjectPath[] {
  return modulesLoadedBy(importer, item)
    .filter(hasEffects)
    .map(({ path }) => path);
}

const closureOf = memoizeWeakly((module: Module): Module[] => {
  const loaded = new Set([module]);
  for (const next of loaded) for (const each of directImports(next)) loaded.add(each);
  return [...loaded];
});

const directImports = memoizeWeakly((module: Module): Module[] =>
  [...new Set(loadTimeImports(module).flatMap((item) => filesOf(module, item)))].flatMap(
    (path) => module.codebase.module(path) ?? [],
  ),
);

const hasEffects = memoizeWeakly(
  (module: Module): boolean =>
    !!module.problem || module.root.children.some((statement) => actsOnLoad(module, statement)),
);

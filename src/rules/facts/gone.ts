import { posix } from "node:path";
import { memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf } from "../../languages/python/codebase/classes.ts";
import type { Codebase } from "../../languages/python/codebase/codebase.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import {
  importedModule,
  resolveImport,
  type Target,
} from "../../languages/python/codebase/names.ts";
import type { Binding, ImportSource, Module } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { isBuiltin, STANDARD_LIBRARY } from "../../languages/python/standard-library.ts";
import type { PythonTest } from "../suite.ts";
import { bodyNodes, expectedErrorAround } from "./assertions.ts";
import { classOf } from "./callees.ts";
import { effectsOf } from "./setting.ts";
import { isTestCode, namesBoundWithin, usesOf } from "./uses.ts";

/** Something that a test needs from the project, and that is not there. */
type Missing = { name: string; from: Module };

const DECLARES_DEPENDENCIES =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|[^/]*requirements[^/]*\.(txt|in)|requirements\/[^/]*|environment\.ya?ml)$/;
const MAKES_ATTRIBUTES = /__getattr|setattr\(|__dict__|metaclass|__new__/;
const BUILT_LATER = /^_|_pb2(_grpc)?$|^version$/;

/**
 * The first thing that the test imports or takes from one of the project's modules, and is not
 * there. With `evenIfGuarded`, also what its module only tries to import.
 */
export function missingFromProject(test: PythonTest, evenIfGuarded = false): Missing | undefined {
  const isOptional = (node: Syntax) =>
    expectedErrorAround(node, test) || (!evenIfGuarded && isGuarded(node));
  const mentioned = usesOf(test.definition)
    .filter(
      ({ node, bindings }) =>
        !isAssignedTo(node) && ![node, ...bindings.map((each) => each.node)].some(isOptional),
    )
    .flatMap(({ target }) => target ?? []);
  const imported = importsIn(test)
    .filter(({ node }) => !isOptional(node))
    .map(({ source }) => resolveStepwise(test.module, source));
  return [...imported, ...mentioned].map(certainlyMissing).find(Boolean);
}

/** A method that the test calls on one of the project's classes, whose code never mentions it. */
export function missingMethod(test: PythonTest): Missing | undefined {
  for (const call of bodyNodes(test).filter(
    (node) => node.type === "call" && !expectedErrorAround(node, test),
  )) {
    const [callee] = call.children;
    const receiver = callee?.type === "attribute" ? callee.children[0] : undefined;
    const owner = receiver && classOf(receiver, test);
    if (owner?.kind !== "class" || isTestCode(owner)) continue;
    const { classes, outsideBases } = lineageOf(owner);
    const name = calledName(call);
    const mayHaveIt = ({ node, scope: { module } }: Binding) =>
      node.type === "decorated_definition" ||
      module.text.includes(name) ||
      MAKES_ATTRIBUTES.test(module.text);
    if (outsideBases.length === 0 && !classes.some(mayHaveIt))
      return { name, from: owner.scope.module };
  }
  return undefined;
}

/** A name that the test calls, and that nothing defines or imports. */
export function undefinedName({ definition, module }: PythonTest): string | undefined {
  if (makesNamesAtRunTime(module)) return undefined;
  return usesOf(definition)
    .filter(({ node, target }) => target?.kind === "unbound" && node.field === "function")
    .map(({ node }) => node.text)
    .find((name) => !isBuiltin(name) && !namesBoundWithin(definition).has(name));
}

/** A top-level module that the test imports, which neither the project nor Python has, nor any list of dependencies. */
export function unknownModule(test: PythonTest): string | undefined {
  const { codebase, path } = test.module;
  return importsIn(test)
    .flatMap(({ source }) => (source.level === 0 ? (source.module.split(".")[0] ?? []) : []))
    .find(
      (name) =>
        !STANDARD_LIBRARY.has(name) &&
        !name.startsWith("pytest") &&
        !codebase.locate(path, name, 0) &&
        !knownWords(codebase).has(name.toLowerCase()),
    );
}

/** Its own imports, and the `importorskip` calls that it or its module makes. */
function importsIn({ definition, module }: PythonTest): { node: Syntax; source: ImportSource }[] {
  return [...descendants(definition.node), ...optionalImports(module)].flatMap((node) => {
    const optional =
      calledName(node) === "importorskip" && stringValue(positionalArguments(node)[0]);
    if (optional) return [{ node, source: { module: optional, level: 0 } }];
    return (node.imports ?? []).flatMap(({ module, level, names }) =>
      (names.length > 0 ? names : [undefined]).map((each) => ({
        node,
        source: { module, level, member: each?.name },
      })),
    );
  });
}

const optionalImports = memoizeWeakly((module: Module): Syntax[] =>
  effectsOf(module)
    .flatMap(({ node }) => descendants(node))
    .filter((node) => calledName(node) === "importorskip"),
);

/** From the top-level package down, so that a lost submodule shows as missing and not as external. */
export function resolveStepwise(importer: Module, { module, level, member }: ImportSource): Target {
  if (importedModule(importer, { module, level }))
    return resolveImport(importer, { module, level, member });
  const parts = module.split(".");
  const top = level > 0 ? "" : (parts.shift() ?? "");
  return resolveImport(importer, { module: top, level }, parts);
}

export function certainlyMissing(target: Target): Missing | undefined {
  if (target.kind !== "missing" || BUILT_LATER.test(target.name) || target.name === "*")
    return undefined;
  const { module, name } = target;
  const isPackage = module.path.endsWith("__init__.py");
  const onDisk = isPackage && stemsOf(module.codebase).has(posix.join(module.path, "..", name));
  return onDisk || makesNamesAtRunTime(module) ? undefined : { name, from: module };
}

const makesNamesAtRunTime = memoizeWeakly(
  ({ problem, scope, text }: Module): boolean =>
    problem !== undefined ||
    scope.starImports.length > 0 ||
    scope.names.has("__getattr__") ||
    /\b(globals|locals|vars)\(\)|sys\.modules|__path__|\bexec\(|^\s*global /m.test(text),
);

/** Inside a `try` or an `if`, which may be there because the name can be absent. */
export function isGuarded(node: Syntax): boolean {
  return ancestors(node).some(({ type }) => type === "try_statement" || type === "if_statement");
}

function isAssignedTo(name: Syntax): boolean {
  return ancestors(name).some(
    ({ field, parent }) => field === "left" && parent?.type === "assignment",
  );
}

/** Every folder, and every file without its extensions: a compiled module has no `.py` file. */
const stemsOf = memoizeWeakly(({ tree }: Codebase): Set<string> => {
  const stems = new Set<string>();
  for (const path of tree.paths) {
    for (
      let stem = path.replace(/\.[^/]*$/, "");
      stem !== "." && !stems.has(stem);
      stem = posix.dirname(stem)
    )
      stems.add(stem);
  }
  return stems;
});

/** The names of the project's files and folders, and the words of its lists of dependencies. */
const knownWords = memoizeWeakly((codebase: Codebase): Set<string> => {
  const lists = codebase.tree.paths.filter((path) => DECLARES_DEPENDENCIES.test(path));
  const text = lists
    .map((path) => codebase.tree.read(path)?.text)
    .join("\n")
    .toLowerCase();
  const words = (text.match(/[\w-]+/g) ?? []).flatMap((word) => [
    word.replaceAll("-", "_"),
    word.replace(/^py(thon)?-?/, ""),
  ]);
  return new Set([
    ...words,
    ...[...stemsOf(codebase)].map((stem) => posix.basename(stem).toLowerCase()),
  ]);
});

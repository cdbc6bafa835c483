import { posix } from "node:path";
import { memoizeWeakly } from "../../domain/memo.ts";
import type { Codebase } from "../../languages/python/codebase/codebase.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import {
  importedModule,
  resolveImport,
  type Target,
} from "../../languages/python/codebase/names.ts";
import type { ImportSource, Module } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { expectedErrorAround } from "./assertions.ts";
import { STANDARD_LIBRARY } from "./standard-library.ts";
import { usesOf } from "./uses.ts";

/** Something that a test needs from the project, and that is not there. */
export type Missing = { name: string; from: Module };

const DECLARES_DEPENDENCIES =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|[^/]*requirements[^/]*\.(txt|in)|requirements\/[^/]*|environment\.ya?ml)$/;
const BUILT_LATER = /^_|_pb2(_grpc)?$|^version$/;

/** The first thing that the test imports or takes from one of the project's modules, and is not there. */
export function missingFromProject(test: PythonTest): Missing | undefined {
  const isExpected = (node: Syntax) => expectedErrorAround(node, test) !== undefined;
  const mentioned = usesOf(test.definition)
    .filter(
      ({ node, bindings }) =>
        !isExpected(node) &&
        !isGuarded(node) &&
        bindings.every((binding) => !isGuarded(binding.node) && !isExpected(binding.node)),
    )
    .flatMap(({ node, target }) => (target && !isAssignedTo(node) ? target : []));
  const imported = importsIn(test)
    .filter(({ node }) => !isExpected(node))
    .map(({ source }) => resolveStepwise(test.module, source));
  return [...imported, ...mentioned].map(certainlyMissing).find(Boolean);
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

function importsIn({ definition }: PythonTest): { node: Syntax; source: ImportSource }[] {
  return descendants(definition.node).flatMap((node) => {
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

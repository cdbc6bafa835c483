import { isSuiteFile } from "../../config/pytest-config.ts";
import { groupBy } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { type Codebase, conftestsOf } from "../../languages/python/codebase/codebase.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import { filesOf, itemsOf, loadTimeImports } from "./import-items.ts";
import { type Mention, mentionsByName, stemOf, WORD } from "./mentions.ts";
import { modulesLoadedBy } from "./side-effects.ts";

/** Another file's hold on a file of test code. `*` among the names stands for all of them. */
type Reference = { from: ProjectPath; target: string; names: () => Iterable<string> };

/** Scripts and settings that may start pytest on a file or on one test. */
const SCRIPT =
  /\.(ya?ml|toml|cfg|ini|sh|ps1|bat|mk|bazel)$|(^|\/)(Makefile|[jJ]ustfile|BUILD|Jenkinsfile|Dockerfile)$/;

/** The files that import a module or name it in a string, directly or through one another. */
export const referencesTo = memoizeWeakly((module: Module): Reference[] => {
  const index = referenceIndex(module.codebase);
  const found: Reference[] = [];
  const reached = new Set([module.path]);
  for (const path of reached) {
    for (const reference of [path, stemOf(path)].flatMap((key) => index.get(key) ?? [])) {
      if (reference.from === module.path) continue;
      found.push(reference);
      if (reference.target === path) reached.add(reference.from);
    }
  }
  return found;
});

/** For each name that another file may take from this module, one such file. */
export const namesUsedElsewhere = memoizeWeakly((module: Module): Map<string, ProjectPath> => {
  const users = new Map<string, ProjectPath>();
  for (const { from, names } of referencesTo(module)) {
    for (const name of names()) users.set(name, from);
  }
  return users;
});

/**
 * How a name is used by code that pytest lets see into this module with no import: conftests,
 * plugins, and the tests and fixtures that the module itself imports.
 */
export function mentionsAround(module: Module, name: string): Mention[] {
  return surroundings(module).flatMap((other) => mentionsByName(other).get(name) ?? []);
}

const surroundings = memoizeWeakly((module: Module): Module[] => {
  const { codebase } = module;
  const imported = loadTimeImports(module)
    .filter((item) => filesOf(module, item).some(codebase.isTestCode))
    .flatMap((item) => modulesLoadedBy(module, item))
    .filter(({ path }) => codebase.isTestCode(path));
  const applies = ({ path }: Module) =>
    !path.endsWith("conftest.py") || module.path.startsWith(path.slice(0, -"conftest.py".length));
  // The conftests above the project are in no list of its files.
  const conftests = conftestsOf(codebase, module.path).filter(({ path }) => path.startsWith("../"));
  return [...new Set([...plugins(codebase).filter(applies), ...conftests, ...imported])].filter(
    (other) => other !== module,
  );
});

const plugins = memoizeWeakly(({ tree, config, module }: Codebase): Module[] =>
  tree.paths
    .filter((path) => path.endsWith(".py") && !isSuiteFile(config, path))
    .filter((path) => /fixture\b|def pytest_/.test(tree.read(path)?.text ?? ""))
    .flatMap((path) => module(path) ?? []),
);

/** By the path that is imported, or by the stem that a string or a script names. */
const referenceIndex = memoizeWeakly((codebase: Codebase): Map<string, Reference[]> => {
  const { tree } = codebase;
  const stems = new Set(
    tree.paths.filter((path) => path.endsWith(".py") && codebase.isTestCode(path)).map(stemOf),
  );
  const references = tree.paths.flatMap((path) => {
    const text = (path.endsWith(".py") || SCRIPT.test(path)) && tree.read(path)?.text;
    if (!text || !wordsOf(text).some((word) => stems.has(word))) return [];
    const module = path.endsWith(".py") && codebase.module(path);
    return module ? referencesInCode(module, stems) : referencesInScript(path, text, stems);
  });
  return groupBy(references, ({ target }) => target);
});

function referencesInCode(module: Module, stems: ReadonlySet<string>): Reference[] {
  const nodes = descendants(module.root);
  const items = nodes.filter(({ imports }) => imports).flatMap(itemsOf);
  const imported = items.flatMap((item) =>
    filesOf(module, item)
      .filter(module.codebase.isTestCode)
      .map((target) => ({ target, member: item.member ?? "" })),
  );
  const quoted = nodes
    .filter(({ type, text }) => type === "string_content" && !/\s/.test(text))
    .flatMap(({ text }) => wordsOf(text).filter((word) => stems.has(word)))
    .map((target) => ({ target, member: "" }));
  return [...groupBy([...imported, ...quoted], ({ target }) => target)].map(([target, uses]) => ({
    from: module.path,
    target,
    names: () => [...uses.map(({ member }) => member), ...mentionsByName(module).keys()],
  }));
}

function referencesInScript(
  from: ProjectPath,
  text: string,
  stems: ReadonlySet<string>,
): Reference[] {
  return text.split("\n").flatMap((line) => {
    const words = wordsOf(line);
    return words
      .filter((word) => stems.has(word))
      .map((target) => ({ from, target, names: () => words }));
  });
}

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

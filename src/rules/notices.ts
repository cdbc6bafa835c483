import { posix } from "node:path";
import { matchesName, matchesPath } from "../config/pytest-config.ts";
import type { Notice } from "../domain/audit-report.ts";
import { groupBy } from "../domain/collections.ts";

import { membersOf } from "../languages/python/codebase/classes.ts";
import {
  looksLikeTestClass,
  suiteFiles,
  whyNotInstantiable,
} from "../languages/python/codebase/collection.ts";
import type { Module } from "../languages/python/codebase/scope.ts";
import { pluginsOf } from "./facts/fixtures.ts";
import { certainlyMissing, isGuarded, resolveStepwise } from "./facts/gone.ts";
import { bodyKey } from "./facts/steps.ts";
import type { Suite } from "./suite.ts";

/** Of the tests in either file, the share that both must have. */
const NEAR_IDENTICAL = 0.8;
const MIN_TESTS_TO_COMPARE = 3;
/** A test that many files have is compared with only this many of them, which keeps the work linear. */
const MAX_COPIES = 20;
const TEST_NAMED = ["test_*.py", "*_test.py"];
const SAMPLES =
  /(^|\/)(fixtures?|data|testdata|examples?|samples?|templates?|vendor(ed)?|third_party|node_modules|site-packages)\//;

/** What is amiss with whole files. Notices carry no edit. */
export function noticesOf(suite: Suite): Notice[] {
  const { files, codebase } = suite;
  const pythonFiles = files.filter(({ language }) => language === "python");
  const modules = pythonFiles.flatMap(({ path }) => codebase.module(path) ?? []);
  return [
    ...files.flatMap(({ path, language, uneditable }) =>
      uneditable && (language !== "python" || codebase.isTestCode(path))
        ? {
            path,
            category: "unreadable",
            reason: `It could not be read in full, and is never edited: ${uneditable}.`,
          }
        : [],
    ),
    ...withoutTests(suite, modules),
    ...modules.flatMap(uncollectedClasses),
    ...modules.flatMap(brokenImports),
    ...nearIdentical(suite),
    ...straysOf(suite, new Set(files.map(({ path }) => path))),
  ];
}

function withoutTests({ tests, codebase }: Suite, modules: readonly Module[]): Notice[] {
  const inUse = new Set(
    tests.flatMap(({ module, sites }) => [module, ...sites.map(({ holder }) => holder.module)]),
  );
  const imported = new Set(
    modules.flatMap((module) => [
      ...pluginsOf(module).map(({ path }) => path),
      ...[...module.scope.names.values()]
        .flat()
        .flatMap(
          ({ source }) =>
            (source && codebase.locate(module.path, source.module, source.level)) ?? [],
        ),
    ]),
  );
  return modules
    .filter(
      (module) =>
        !inUse.has(module) &&
        !imported.has(module.path) &&
        !module.problem &&
        !mayMakeTests(module),
    )
    .map(({ path }) => ({
      path,
      category: "no-tests",
      reason: "pytest collects it, but it holds no tests.",
    }));
}

/** Tests that only a run would show: assigned, generated, or inherited from another package. */
function mayMakeTests({ scope, codebase, text }: Module): boolean {
  const patterns = [...codebase.config.pythonFunctions, ...codebase.config.pythonClasses];
  const isMade = ([name, [binding]]: [string, { kind: string }[]]) =>
    matchesName(patterns, name) && binding?.kind === "variable";
  return (
    [...scope.names].some(isMade) ||
    /\b(globals|locals)\(\)|\bsetattr\(|^scenarios\(|^class Test\w*\([\w.]/m.test(text)
  );
}

function uncollectedClasses({ scope, path, codebase }: Module): Notice[] {
  return [...scope.names.values()].flat().flatMap((owner) => {
    const why = owner.kind === "class" && looksLikeTestClass(owner) && whyNotInstantiable(owner);
    if (
      !why ||
      ![...membersOf(owner).keys()].some((name) =>
        matchesName(codebase.config.pythonFunctions, name),
      )
    )
      return [];
    return {
      path,
      category: "class-not-collected",
      reason: `pytest never runs the tests of \`${owner.name}\`, because it ${why}.`,
    };
  });
}

function brokenImports(module: Module): Notice[] {
  const missing = [...module.scope.names.values()]
    .flat()
    .map(
      ({ source, node }) =>
        source && !isGuarded(node) && certainlyMissing(resolveStepwise(module, source)),
    )
    .find(Boolean);
  if (!missing) return [];
  const reason = `It imports \`${missing.name}\` from ${missing.from.path}, which no longer has it.`;
  return [{ path: module.path, category: "import-gone", reason }];
}

function nearIdentical({ tests }: Suite): Notice[] {
  const holders = new Map<string, Module[]>();
  const sizes = new Map<Module, number>();
  return [...groupBy(tests, ({ module }) => module)].flatMap(([module, own]) => {
    const keys = new Set(own.map((test) => bodyKey(test)));
    const overlaps = groupBy(
      [...keys].flatMap((key) => holders.get(key) ?? []),
      (other) => other,
    );
    sizes.set(module, keys.size);
    for (const key of keys)
      holders.set(key, [...(holders.get(key) ?? []), module].slice(0, MAX_COPIES));
    for (const [other, { length }] of overlaps) {
      if (
        length < MIN_TESTS_TO_COMPARE ||
        length < NEAR_IDENTICAL * Math.max(keys.size, sizes.get(other) ?? 0)
      )
        continue;
      const reason = `${length} of its ${keys.size} tests have the same body as tests in ${other.path}. One file, with a fixture for what differs, may do.`;
      return [{ path: module.path, category: "near-identical", reason }];
    }
    return [];
  });
}

/** Files that are named as tests, and that pytest never looks at. */
function straysOf({ codebase }: Suite, discovered: ReadonlySet<string>): Notice[] {
  const { tree, config } = codebase;
  const collected = new Set(suiteFiles(codebase));
  return (
    tree.paths
      .filter(
        (path) => matchesPath([...config.pythonFiles, ...TEST_NAMED], path) && path.endsWith(".py"),
      )
      .filter((path) => !discovered.has(path) && !collected.has(path) && !SAMPLES.test(path))
      // A module inside a package of the code under test is no script.
      .filter(
        (path) => !tree.has(posix.join(path, "../__init__.py")) || /(^|\/)tests?\//.test(path),
      )
      .map((path) => ({
        path,
        category: "outside-suite",
        reason: "It is named like a test file, but pytest's settings leave it out of the suite.",
      }))
  );
}

import type { TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestCase, TestFile } from "../domain/suite.ts";
import {
  type Codebase,
  openCodebase,
  pytestConfigOf,
} from "../languages/python/codebase/codebase.ts";
import { collect, type Site, suiteFiles } from "../languages/python/codebase/collection.ts";
import { statementsOf } from "../languages/python/codebase/definitions.ts";
import {
  type Binding,
  type Module,
  type Scope,
  scopeOf,
} from "../languages/python/codebase/scope.ts";
import type { Syntax } from "../languages/python/codebase/syntax.ts";

/** A discovered test, with its syntax. */
export type PythonTest = {
  id: TestId;
  case: TestCase;
  definition: Binding;
  module: Module;
  /** The scope of its body. */
  scope: Scope;
  /** Its statements, less the docstring. */
  steps: Syntax[];
  /** Where pytest collects it: nowhere if a later definition hides it. */
  sites: Site[];
};

export type Suite = {
  codebase: Codebase;
  /** In every language. */
  files: readonly TestFile[];
  /** In the order of their files and lines. */
  tests: PythonTest[];
};

/** With `alone`, only `files` are read: what other test files inherit or import goes unseen. */
export async function readSuite(
  tree: SourceTree,
  files: readonly TestFile[],
  { alone = false } = {},
): Promise<Suite> {
  const codebase = await openCodebase(tree, pytestConfigOf(tree));
  const pythonFiles = files.filter(({ language }) => language === "python");
  const paths = alone ? pythonFiles.map(({ path }) => path) : suiteFiles(codebase);
  const collection = collect(paths.flatMap((path) => codebase.module(path) ?? []));
  const byPlace = new Map(
    [...collection].map((entry) => [`${entry[0].node.start} ${entry[0].scope.module.path}`, entry]),
  );
  const tests = pythonFiles.flatMap(({ path, cases }) =>
    cases.flatMap((written) => {
      const [definition, sites = []] = byPlace.get(`${written.span.start} ${path}`) ?? [];
      if (!definition) return [];
      const { module } = definition.scope;
      const [scope, steps] = [scopeOf(definition), statementsOf(definition.node)];
      return [{ id: written.id, case: written, definition, module, sites, scope, steps }];
    }),
  );
  return { codebase, files, tests };
}

/** How a finding in `reader`'s file refers to another test. */
export function nameFor(reader: PythonTest, other: PythonTest): string {
  return other.module === reader.module ? other.case.name : other.id;
}

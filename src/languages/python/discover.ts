import type { PytestConfig } from "../../config/pytest-config.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import type { SourceTree } from "../../domain/source.ts";
import type { TestFile } from "../../domain/suite.ts";
import { type Codebase, isInlineTestFile, openCodebase } from "./codebase/codebase.ts";
import { collect, suiteFiles } from "./codebase/collection.ts";
import { testCaseOf } from "./codebase/test-cases.ts";

/**
 * Every file that pytest would collect, even if it holds no tests, and every other file that
 * defines tests which those inherit or import. Runs no code.
 */
export async function discoverPytest(
  tree: SourceTree,
  config: PytestConfig,
  only?: readonly ProjectPath[],
): Promise<TestFile[]> {
  const codebase = await openCodebase(tree, config);
  const paths = only ?? suiteFiles(codebase);
  const files = new Map(paths.map((path) => [path, emptyFile(codebase, path)]));
  const modules = paths.flatMap((path) => codebase.module(path) ?? []);
  for (const [test, sites] of collect(modules)) {
    const { path } = test.scope.module;
    const file = files.get(path) ?? emptyFile(codebase, path);
    files.set(path, file);
    file.cases.push(testCaseOf(test, sites));
  }
  for (const { cases } of files.values()) cases.sort((a, b) => a.span.start - b.span.start);
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function emptyFile(codebase: Codebase, path: ProjectPath): TestFile {
  const module = codebase.module(path);
  const file = { path, language: "python", text: module?.text ?? "", cases: [] };
  if (!module) return { ...file, uneditable: "it is too large, or not text in a known encoding" };
  if (!codebase.isTestCode(path)) return { ...file, uneditable: "it is not test code" };
  if (module.problem) return { ...file, uneditable: module.problem };
  return isInlineTestFile(codebase, path) ? { ...file, inline: true } : file;
}

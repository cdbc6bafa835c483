import { posix } from "node:path";
import { setFlagsFromString } from "node:v8";
import { isSuiteFile, type PytestConfig, readPytestConfig } from "../../../config/pytest-config.ts";
import type { ProjectPath } from "../../../domain/ids.ts";
import { memoize } from "../../../domain/memo.ts";
import type { SourceTree } from "../../../domain/source.ts";
import { loadParser } from "../../parser.ts";
import { createResolver } from "../modules.ts";
import { parsePython } from "./parse.ts";
import { createModule, type Module } from "./scope.ts";

/** A project's Python files, each parsed when it is first needed. */
export type Codebase = {
  tree: SourceTree;
  config: PytestConfig;
  /** Undefined if the file is missing, too large or not text. */
  module(path: ProjectPath): Module | undefined;
  /** The project's file that an import most likely loads. */
  locate(importer: ProjectPath, dottedName: string, level: number): ProjectPath | undefined;
  /** A test module, a conftest, or a helper in a folder of tests. */
  isTestCode(path: ProjectPath): boolean;
};

const TEST_SUPPORT = /(^|\/)(conftest\.py$|test_[^/]*$|[^/]*_test\.py$|_*tests?_*\/|testing\/)/;

/** Whether pytest takes this file only because it takes any module, as with `python_files = *.py`. */
export function isInlineTestFile({ config }: Codebase, path: ProjectPath): boolean {
  return !TEST_SUPPORT.test(path) && isSuiteFile(config, path.replace(/[^/]*$/, "module.py"));
}

/** Past this much source, what stays parsed is most of the heap. */
const MANY_CHARACTERS = 1_000_000;

/** Left alone, V8 lets the heap grow to four times what is in use before it collects. */
const collectSooner = memoize(() => setFlagsFromString("--heap-growing-percent=20"));

const opened = new WeakMap<SourceTree, Codebase>();

/** Discovery and the rules ask for the same tree, and so share one parse of it. */
export async function openCodebase(tree: SourceTree, config: PytestConfig): Promise<Codebase> {
  const parse = await loadParser("python");
  const known = opened.get(tree);
  if (known?.config.fingerprint === config.fingerprint) return known;

  let characters = 0;
  const resolver = createResolver(tree.paths, config.pythonpath);
  const codebase: Codebase = {
    tree,
    config,
    module: memoize((path) => {
      const text = textOf(tree, path);
      if (text === undefined) return undefined;
      characters += text.length;
      if (characters > MANY_CHARACTERS) collectSooner(undefined);
      return createModule(codebase, path, text, parsePython(parse, text));
    }),
    locate: (importer, dottedName, level) => resolver.resolve(importer, dottedName, level)[0],
    isTestCode: memoize((path) => TEST_SUPPORT.test(path) || isSuiteFile(config, path)),
  };
  opened.set(tree, codebase);
  return codebase;
}

export function pytestConfigOf(tree: SourceTree): PytestConfig {
  return readPytestConfig((path) => textOf(tree, path), tree.outer?.().prefix);
}

function textOf(tree: SourceTree, path: ProjectPath): string | undefined {
  return path.startsWith("../") ? tree.outer?.().read(path) : tree.read(path)?.text;
}

/** The conftests that apply to a file, the nearest first. */
export function conftestsOf(codebase: Codebase, path: ProjectPath): Module[] {
  const outer = codebase.config.foldersAbove.flatMap(
    (_, level) => codebase.module(`${"../".repeat(level + 1)}conftest.py`) ?? [],
  );
  return [...filesAbove(codebase, path, "conftest.py"), ...outer];
}

/** The modules of this name in a file's folder and in each folder above it, the nearest first. */
export function filesAbove(codebase: Codebase, path: ProjectPath, name: string): Module[] {
  const folder = posix.dirname(path);
  const own = codebase.module(posix.join(folder, name));
  const outer = folder === "." ? [] : filesAbove(codebase, folder, name);
  return own ? [own, ...outer] : outer;
}

import { posix } from "node:path";
import { groupBy } from "../domain/collections.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import type { SourceTree } from "../domain/source.ts";
import type { Parse } from "../languages/parser.ts";
import { type MutableFile, readMutableFile } from "./mutants/mutable-file.ts";

const TEST_FOLDER = /(^|\/)(tests?|testing)$/;
const CONSTANT = /^_*[A-Z][A-Z\d_]+$/;
const CONSTANT_ASSIGNMENT = /^[ \t]*(_*[A-Z][A-Z\d_]+)[ \t]*[:=]/gm;

/** The project's Python files, each parsed when it is first needed. */
export type Sources = {
  isTestCode(path: ProjectPath): boolean;
  /** Undefined if it cannot be read or parsed. */
  file(path: ProjectPath): MutableFile | undefined;
  /** The files outside test code that may define what a statement of `user` calls `name`. */
  homesOf(name: string, user: ProjectPath): readonly ProjectPath[];
};

export function openSources(
  tree: SourceTree,
  parse: Parse,
  suiteFiles: ReadonlySet<ProjectPath>,
): Sources {
  const testFolders = new Set(
    [...suiteFiles].flatMap(foldersAbove).filter((folder) => TEST_FOLDER.test(folder)),
  );
  const isTestCode = memoize(
    (path: ProjectPath) =>
      suiteFiles.has(path) ||
      posix.basename(path) === "conftest.py" ||
      foldersAbove(path).some((folder) => testFolders.has(folder)),
  );

  let constants: Map<string, { path: ProjectPath }[]> | undefined;
  const findConstants = () =>
    tree.paths
      .filter((path) => path.endsWith(".py") && !isTestCode(path))
      .flatMap((path) => {
        const matches = (tree.read(path)?.text ?? "").matchAll(CONSTANT_ASSIGNMENT);
        const names = new Set(Array.from(matches, ([, name = ""]) => name));
        return [...names].map((name) => ({ name, path }));
      });

  const file = memoize((path: ProjectPath) => {
    const source = path.endsWith(".py") ? tree.read(path) : undefined;
    return source && readMutableFile(parse, path, source);
  });

  return {
    isTestCode,
    file,
    homesOf(name, user) {
      if (file(user)?.constant(name).length) return isTestCode(user) ? [] : [user];
      if (!CONSTANT.test(name)) return [];
      constants ??= groupBy(findConstants(), (constant) => constant.name);
      const homes = constants.get(name) ?? [];
      // A name that many files define says nothing about which is meant.
      return homes.length > 3 ? [] : homes.map(({ path }) => path);
    },
  };
}

function foldersAbove(path: ProjectPath): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

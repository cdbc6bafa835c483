import { fnmatch } from "../config/fnmatch.ts";
import type { Project } from "../config/project.ts";
import { isSearched, isSuiteFile, readPytestConfig } from "../config/pytest-config.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { git, records } from "../system/git.ts";
import { pathFrom } from "../system/paths.ts";

/** The suite as the pi extension sees it: what pytest collects in the test folders. */
export type ScopedSuite = {
  project: Project;
  /** The test modules, but for those that git ignores. */
  files: readonly ProjectPath[];
  /** Whether a file is one of the test modules, even if git ignores it. */
  isMember(path: ProjectPath): boolean;
  /** Whether tests in this file may run. It need not be a test module: doctests count too. */
  admits(path: ProjectPath): boolean;
  /** Test modules that were left out only because the test folders had to be guessed. */
  unplaced: readonly ProjectPath[];
  /** What pytest must be told to search, when `testDirs` reach beyond its own `testpaths`. */
  searchPaths: readonly ProjectPath[];
  /** `scanExclude` as patterns of whole paths. */
  excluded: readonly string[];
};

const IN_A_USUAL_FOLDER = /(?:^|\/)(?:tests?|testing)\//;

export function scopeSuite(project: Project): ScopedSuite {
  const { root, prefix, settings } = project;
  const tidy = (folder: string) => pathFrom(root, folder.replaceAll("\\", "/")) || ".";
  const testDirs = (settings.testDirs ?? []).map(tidy);
  const own = readPytestConfig(project.readTrusted, prefix);
  const config = testDirs.length > 0 ? { ...own, testpaths: testDirs } : own;
  const excluded = settings.scanExclude
    .map(tidy)
    .flatMap((name) => [name, `${name}/**`, `**/${name}`, `**/${name}/**`]);
  const isInFolders = (path: ProjectPath) =>
    isSearched(config, path) && !excluded.some((pattern) => fnmatch(path, pattern));

  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.py"];
  const modules = records(git(root, listing)).filter(
    (path) => isSuiteFile(config, path) && isInFolders(path),
  );
  const isUsual = (path: ProjectPath) => IN_A_USUAL_FOLDER.test(path);
  const isGuessing = config.testpaths.length === 0 && modules.some(isUsual);
  const isUnplaced = (path: ProjectPath) =>
    isGuessing && !isUsual(path) && isSuiteFile(config, path);
  const reachesBeyond = config !== own && modules.some((path) => !isSuiteFile(own, path));
  const admits = (path: ProjectPath) => isInFolders(path) && !isUnplaced(path);
  return {
    project,
    files: modules.filter((path) => !isUnplaced(path)),
    isMember: (path) => isSuiteFile(config, path) && admits(path),
    admits,
    unplaced: modules.filter(isUnplaced),
    searchPaths: reachesBeyond ? testDirs.filter((dir) => filesUnder(dir, modules).length > 0) : [],
    excluded,
  };
}

export function filesUnder(folder: ProjectPath, files: readonly ProjectPath[]): ProjectPath[] {
  const isRoot = folder === "" || folder === ".";
  return files.filter((path) => isRoot || `${path}/`.startsWith(`${folder}/`));
}

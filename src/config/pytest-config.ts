import { posix } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import { contentHash } from "../system/hash.ts";
import { fnmatch } from "./fnmatch.ts";
import { findSection, type Section } from "./pytest-section.ts";
import { shellWords } from "./shell-words.ts";

export type PytestConfig = {
  /** The file that pytest takes its settings from. */
  file?: ProjectPath;
  /** The names of the folders from that file's down to the project's. Node ids start with them. */
  foldersAbove: string[];
  /** Folders, files or globs. Empty means the whole project. */
  testpaths: string[];
  pythonFiles: string[];
  pythonClasses: string[];
  pythonFunctions: string[];
  norecursedirs: string[];
  pythonpath: ProjectPath[];
  addopts: string[];
  /** Every key of pytest's section as it is written, the settings of plugins too. */
  section: Section;
  /** Changes when pytest's own section does, and not with the rest of its file. */
  fingerprint: string;
};

const NORECURSEDIRS = "*.egg .* _darcs build CVS dist node_modules venv {arch}";

/** `prefix` is the project's: pytest also looks in the folders above it, so `read` may get `../`. */
export function readPytestConfig(
  read: (path: ProjectPath) => string | undefined,
  prefix = "",
): PytestConfig {
  const folders = prefix.split("/").slice(0, -1);
  const { file, section } = findSection(read, folders.length);
  // With no settings, pytest's root depends on more than is known here, so it may be any folder.
  const levels = file ? file.split("/").length - 1 : folders.length;
  const folder = posix.dirname(file ?? "");
  const list = (key: string, fallback = ""): string[] => {
    const value = section[key] ?? fallback;
    return Array.isArray(value) ? value.map(String) : shellWords(String(value));
  };
  const paths = (key: string) => list(key).map((path) => tidy(posix.join(folder, path)));
  return {
    file,
    foldersAbove: folders.slice(folders.length - levels),
    // pytest heeds `testpaths` only when it starts in the folder of its settings.
    testpaths: folder === "." ? paths("testpaths") : [],
    pythonFiles: list("python_files", "test_*.py *_test.py"),
    pythonClasses: list("python_classes", "Test"),
    pythonFunctions: list("python_functions", "test"),
    norecursedirs: list("norecursedirs", NORECURSEDIRS),
    pythonpath: paths("pythonpath"),
    addopts: list("addopts"),
    section,
    fingerprint: contentHash(
      JSON.stringify([file, Object.entries(section).sort(([a], [b]) => (a < b ? -1 : 1))]),
    ),
  };
}

/** Whether a plain `pytest` collects this file as a test module, as far as its settings tell. */
export function isSuiteFile(config: PytestConfig, path: ProjectPath): boolean {
  if (!path.endsWith(".py")) return false;
  const named = config.testpaths.some((pattern) => matchesTestpath(path, pattern));
  return (
    named ||
    (matchesPath(config.pythonFiles, fromRootdir(config, path)) && isSearched(config, path))
  );
}

/** Whether pytest, looking for tests, comes upon this file, of whatever kind it is. */
export function isSearched(config: PytestConfig, path: ProjectPath): boolean {
  if (path.startsWith("../")) return false;
  const ignored = optionValues(config.addopts, "--ignore").map(tidy);
  const ignoredGlobs = optionValues(config.addopts, "--ignore-glob").map(tidy);
  for (let part = path; part !== "."; part = posix.dirname(part)) {
    if (config.testpaths.some((pattern) => matchesTestpath(part, pattern))) return true;
    if (ignored.includes(part) || ignoredGlobs.some((glob) => fnmatch(part, glob))) return false;
    if (part !== path && matchesPath(config.norecursedirs, fromRootdir(config, part))) return false;
  }
  return config.testpaths.length === 0 || config.testpaths.includes(".");
}

/** A path or a test's id as pytest names it, from the folder of its settings. */
export function fromRootdir({ foldersAbove }: PytestConfig, path: ProjectPath): string {
  return foldersAbove.length > 0 ? posix.join(...foldersAbove, path) : path;
}

/** pytest's rule for `python_classes` and `python_functions`: a prefix, or a pattern. */
export function matchesName(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => name.startsWith(pattern) || fnmatch(name, pattern));
}

/** pytest's rule for file and folder patterns: one without `/` is about the last name only. */
export function matchesPath(patterns: readonly string[], path: ProjectPath): boolean {
  return patterns.some((pattern) =>
    pattern.includes("/")
      ? fnmatch(`/${path}`, `*/${pattern}`)
      : fnmatch(posix.basename(path), pattern),
  );
}

/** The values of an option that is given as `--name=value` or as `--name value`. */
export function optionValues(args: readonly string[], name: string): string[] {
  return args.flatMap((arg, index) => {
    if (arg.startsWith(`${name}=`)) return [arg.slice(name.length + 1)];
    return arg === name ? args.slice(index + 1, index + 2) : [];
  });
}

function matchesTestpath(path: ProjectPath, pattern: string): boolean {
  if (pattern.includes("**"))
    return fnmatch(path, pattern) || fnmatch(path, pattern.replaceAll("**/", ""));
  return fnmatch(path, pattern) && path.split("/").length === pattern.split("/").length;
}

function tidy(path: string): string {
  return posix.normalize(path).replace(/\/$/, "");
}

import { existsSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import type { Project } from "../../config/project.ts";
import {
  isSearched,
  isSuiteFile,
  matchesPath,
  optionValues,
  readPytestConfig,
} from "../../config/pytest-config.ts";
import { shellWords } from "../../config/shell-words.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { anyOf } from "../../domain/patterns.ts";
import { pathFrom } from "../../system/paths.ts";
import { readBytes } from "./files.ts";
import { foldersOf } from "./names.ts";

/** How pytest will see the project, from its settings, its arguments and the environment. */
export type Layout = {
  /** The files that pytest may collect. Listing one too many is harmless. */
  suite: ReadonlySet<ProjectPath>;
  importRoots: ProjectPath[];
  /** Modules that pytest or a library may load before any test: plugins and entry points. */
  preloadedModules: string[];
  preloadedFiles: ProjectPath[];
  usesDjango: boolean;
  /** An option with which pytest collects files that we cannot list. */
  opaqueOption?: string;
};

const OPAQUE_OPTION = anyOf([
  // Settings from somewhere else.
  /^-c|^--(config-file|pyargs)(=|$)/,
  /^(-o|--override-ini=)?(addopts|norecursedirs|python_files|pythonpath|testpaths)=/,
  // Plugins that make tests of documents, and of what linters say.
  /^--(doctest-(plus|rst|cython)|nb(val|make)[\w-]*|markdown-docs|codeblocks)(=|$)/,
  /^--(mypy|pyright|flake8|flakes|pylint|pycodestyle|pydocstyle|ruff[\w-]*|black|isort)(=|$)/,
]);
/** Plugins collect these by default. */
const YAML_TESTS = ["test*.tavern.y*ml", "test*.yml"];
const PACKAGING = /(^|\/)(pyproject\.toml|setup\.cfg|setup\.py)$/;
const PRELOADED = /(^|\/)(site|user)customize\.py$|\.(pyx|pxi)$/;

export function readLayout(
  project: Project,
  paths: readonly ProjectPath[],
  args: readonly string[],
): Layout {
  const { root, prefix, settings } = project;
  const { env } = process;
  const read = (path: ProjectPath) =>
    existsSync(join(root, path)) ? readBytes(root, path)?.toString() : undefined;
  const fromRoot = (path: string) => pathFrom(root, path) || ".";

  const config = readPytestConfig(read, prefix);
  const runner = settings.runner ?? [];
  const words = [
    ...runner.slice(runner.findLastIndex((word) => /\bpytest(\.exe)?$/.test(word)) + 1),
    ...config.addopts,
    ...shellWords(env.PYTEST_ADDOPTS ?? ""),
    ...args,
  ];
  // Only pytest knows which words are paths and which are the values of options.
  const named = words
    .filter((word) => !word.startsWith("-"))
    .map((word) => fromRoot(word.replace(/::.*/s, "")));
  const testpaths = [...(config.testpaths.length > 0 ? config.testpaths : ["."]), ...named];
  const search = { ...config, testpaths };

  const doctestGlobs = optionValues(words, "--doctest-glob");
  const otherKinds = [
    ...YAML_TESTS,
    ...(doctestGlobs.length > 0 ? doctestGlobs : ["test*.txt"]),
    ...(words.some((word) => /^--(doctest-modules|xdoc)/.test(word)) ? ["*.py"] : []),
  ];
  const isCollected = (path: ProjectPath) =>
    isSuiteFile(search, path) ||
    (/\.(txt|rst)$/.test(path) && testpaths.includes(path)) ||
    (matchesPath(otherKinds, path) && isSearched(search, path));

  const settingsText = [...words, ...Object.entries(config.section).flat(2)].join(" ");
  const above = prefix.split("/").map((_, level) => posix.join("../".repeat(level), "conftest.py"));
  const suite = new Set(paths.filter(isCollected));
  const suiteFolders = new Set([...suite].flatMap(foldersOf));
  // pytest loads it on its way, and fails the run if it cannot.
  const isLoneConftest = (path: ProjectPath) =>
    path.endsWith("/conftest.py") &&
    !suiteFolders.has(posix.dirname(path)) &&
    isSearched(search, path);
  return {
    suite,
    importRoots: [
      ...config.pythonpath,
      ...(env.PYTHONPATH ?? "").split(delimiter).filter(Boolean).map(fromRoot),
    ],
    preloadedModules: [
      ...[...settingsText.matchAll(/(?<!\S)-p *([\w.]+)/g)].map(([, name = ""]) => name),
      ...(env.PYTEST_PLUGINS?.split(",").map((name) => name.trim()) ?? []),
      ...(settingsText.match(/\b\w+(\.(?!py\b)\w+)+/g) ?? []),
      ...paths.filter((path) => PACKAGING.test(path)).flatMap((path) => entryPoints(read(path))),
    ],
    preloadedFiles: [
      ...paths.filter((path) => PRELOADED.test(path) || isLoneConftest(path)),
      ...above.filter((path) => existsSync(join(root, path))),
    ],
    usesDjango:
      /DJANGO_SETTINGS_MODULE|--ds\b/i.test(settingsText) || "DJANGO_SETTINGS_MODULE" in env,
    opaqueOption: words.find((word) => OPAQUE_OPTION.test(word)),
  };
}

/** The modules of a package's entry points, in any of the ways to declare them. */
function entryPoints(text = ""): string[] {
  const declarations = text
    .split(/^(?=\[)/m)
    .filter((section) => /entry[-_]?points|^\[tool\.poetry\.plugins/.test(section));
  return declarations.flatMap((section) =>
    [...section.matchAll(/=[ \t]*["']?(?=([\w.]+))/g)].map(([, module = ""]) => module),
  );
}

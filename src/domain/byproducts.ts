import type { ProjectPath } from "./ids.ts";

/** Names of files and folders, as in `.gitignore`. */
const ALWAYS = [
  "__pycache__",
  ".coverage",
  ".coverage.*",
  ".DS_Store",
  ".hypothesis",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
  ".testmondata*",
  ".tests-diet",
  "htmlcov",
];

/** A project that tracks one of these may be using it as data. */
const UNLESS_TRACKED = [
  "*.egg-info",
  ".*_cache",
  ".nox",
  ".tox",
  ".venv",
  "coverage.xml",
  "/junit*.xml",
];

/** `.gitignore` patterns for what running Python leaves in a repository that does not ignore it. */
export const UNTRACKED_BYPRODUCTS = [...ALWAYS, ...UNLESS_TRACKED];

const NAMES = ALWAYS.join("|").replaceAll(".", "\\.").replaceAll("*", "[^/]*");
const BYPRODUCT = new RegExp(`(^|/)(${NAMES})(/|$)`);

/** Left behind by running tests or tools. It says nothing about the code, ignored by git or not. */
export function isByproduct(path: ProjectPath): boolean {
  return BYPRODUCT.test(path);
}

import type { ProjectPath } from "./ids.ts";

const BYPRODUCT =
  /(^|\/)(__pycache__|\.pytest_cache|\.hypothesis|\.mypy_cache|\.ruff_cache|\.tests-diet|htmlcov|\.coverage(\.[^/]+)?|\.testmondata[^/]*|\.DS_Store)(\/|$)/;

/** Left behind by running tests or tools. It says nothing about the code, ignored by git or not. */
export function isByproduct(path: ProjectPath): boolean {
  return BYPRODUCT.test(path);
}

import { Minimatch } from "minimatch";
import type { ProjectPath } from "../domain/ids.ts";

const PROSE = "(md|mdx|rst|adoc)";
const PICTURE = "(png|jpe?g|gif|svg|ico|webp|pdf)";
const NOTICE =
  "(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|HISTORY|NEWS)";

/** Prose deeper in the tree may be a template or a prompt, so only its usual places count. */
const INERT = [
  new RegExp(String.raw`^(\.\./)*[^/]+\.${PROSE}$`, "i"),
  new RegExp(
    String.raw`(^|/)(docs?|\.github|changelog(\.d)?|changes|news|newsfragments)/.*\.(${PROSE}|${PICTURE})$`,
    "i",
  ),
  new RegExp(String.raw`(^|/)${NOTICE}(-[A-Z]+)?(\.(${PROSE}|txt))?$`),
  /(^|\/)(CODEOWNERS|CITATION\.cff|\.editorconfig|\.gitignore|\.mailmap|\.git-blame-ignore-revs)$/,
  /(^|\/)(\.pre-commit-config\.ya?ml|\.readthedocs\.ya?ml|mkdocs\.yml|\.?ruff\.toml|\.flake8|\.?pylintrc)$/,
  /(^|\/)\.github\/(ISSUE_TEMPLATE\/|FUNDING\.yml$|dependabot\.ya?ml$)/,
];
const TEST_DATA = /(^|\/)(tests?|testing|fixtures?|(test_?)?data|templates?|_*snapshots?_*)\//;

/** Whether a change to a file runs nothing, unless a test is known to read it. */
export function createInertCheck(affectsNoTest: readonly string[]): (path: ProjectPath) => boolean {
  const globs = affectsNoTest.map((glob) => new Minimatch(glob, { dot: true }));
  return (path) =>
    globs.some((glob) => glob.match(path)) ||
    (INERT.some((pattern) => pattern.test(path)) && !TEST_DATA.test(path));
}

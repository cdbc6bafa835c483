import type { Project } from "../config/project.ts";
import type { SourceTree } from "../domain/source.ts";
import { discoverTests } from "../languages/discover.ts";
import { git, records } from "../system/git.ts";
import { commitTree } from "../system/trees.ts";

/** A mixin's tests are in a file that pytest does not collect. */
const PYTHON_TEST = /\bdef test/;

/**
 * A commit's files, for an audit of the tests touched since `base`. Most pull requests touch none;
 * the tree then lists no paths, so that nobody waits for the whole suite to be parsed.
 */
export async function auditedTree(project: Project, commit: string, base: string) {
  const tree = commitTree(project.root, commit);
  const diff = git(project.root, ["diff", "--name-only", "--relative", "-z", base, commit]);
  const paths = records(diff).filter(tree.has);
  const mayTouchTests =
    paths.some((path) => path.endsWith(".py") && PYTHON_TEST.test(tree.read(path)?.text ?? "")) ||
    (await discoverTests({ ...tree, paths }, project.settings)).length > 0;
  return mayTouchTests ? tree : ({ ...tree, paths: [] } satisfies SourceTree);
}

import type { Project } from "../config/project.ts";
import type { Finding } from "../domain/finding.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import { pytestConfigOf } from "../languages/python/codebase/codebase.ts";
import { discoverPytest } from "../languages/python/discover.ts";
import { contextHashesOf } from "../rules/context-hashes.ts";
import { keptBy } from "../rules/keep.ts";
import { runRules } from "../rules/run-rules.ts";
import { readSuite } from "../rules/suite.ts";

/**
 * The rules' findings within a few pytest files, as advice while one is being edited. It parses only
 * those files and what they import, so it does not see what other test files repeat or refer to.
 */
export async function auditFiles(
  project: Project,
  paths: readonly ProjectPath[],
  tree: SourceTree,
): Promise<Finding[]> {
  const config = pytestConfigOf(tree);
  const own = paths.filter((path) => tree.has(path));
  const files = (await discoverPytest(tree, config, own)).filter(({ path }) => own.includes(path));
  const suite = await readSuite(tree, files, { alone: true });
  const { findings } = await runRules(suite, {
    targets: new Set(suite.tests.map(({ id }) => id)),
    contextHashes: contextHashesOf(suite.tests),
    isKept: keptBy(project.settings.keep),
    neighbours: own,
  });
  return findings;
}

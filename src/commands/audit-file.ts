import type { Project } from "../config/project.ts";
import { isSuiteFile } from "../config/pytest-config.ts";
import type { Finding } from "../domain/finding.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import { pytestConfigOf } from "../languages/python/codebase/codebase.ts";
import { discoverPytest } from "../languages/python/discover.ts";
import { contextHashesOf } from "../rules/context-hashes.ts";
import { keptBy } from "../rules/keep.ts";
import { runRules } from "../rules/run-rules.ts";
import { readSuite } from "../rules/suite.ts";
import { workingTree } from "../system/trees.ts";

/**
 * The rules' findings within one pytest file, as advice while it is being edited. It parses only
 * that file and what it imports, so it does not see what other test files repeat or refer to.
 */
export async function auditFile(
  project: Project,
  path: ProjectPath,
  tree: SourceTree = workingTree(project.root),
): Promise<Finding[]> {
  const config = pytestConfigOf(tree);
  if (!tree.has(path) || !isSuiteFile(config, path)) return [];
  const files = (await discoverPytest(tree, config, [path])).filter((file) => file.path === path);
  const suite = await readSuite(tree, files, { alone: true });
  return runRules(suite, {
    targets: new Set(suite.tests.map(({ id }) => id)),
    contextHashes: contextHashesOf(suite.tests),
    isKept: keptBy(project.settings.keep),
    neighbours: [path],
  }).findings;
}

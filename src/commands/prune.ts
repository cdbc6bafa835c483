import { isSuiteFile, readPytestConfig } from "../config/pytest-config.ts";
import { renderPruneReport } from "../report/prune-text.ts";
import { workingTree } from "../system/trees.ts";
import { auditSuite } from "./audit.ts";
import type { ScopedSuite } from "./scoped-suite.ts";

/** What the rules find in the suite. It runs no test, calls no model and stores nothing. */
export async function reportPrunable(
  { project, admits }: ScopedSuite,
  only: string,
): Promise<string> {
  const whole = workingTree(project.root);
  const config = readPytestConfig(project.readTrusted, project.prefix);
  // A script that is only named like a test must not count as a real test's cover.
  const paths = whole.paths.filter((path) => admits(path) || !isSuiteFile(config, path));
  const report = await auditSuite(
    { ...project, settings: { ...project.settings, include: ["**/*.py"] } },
    { tree: { ...whole, paths }, only, useModel: false },
  );
  return renderPruneReport(report);
}

import type { Project } from "../config/project.ts";
import { discoverTests } from "../languages/discover.ts";

import { commitTree } from "../system/trees.ts";
import { measuredEvidence } from "./audit-evidence.ts";
import { touchedAmong } from "./audit-scope.ts";
import { auditedTree } from "./audited-tree.ts";
import { factsOf } from "./facts.ts";

/** The tests that an audit in another job will judge: those touched since `base`, or else all. */
export async function auditTargets(project: Project, base?: string) {
  const tree = base ? await auditedTree(project, "HEAD", base) : commitTree(project.root, "HEAD");
  const files = await discoverTests(tree, project.settings);
  const targets = base
    ? await touchedAmong(files, project, tree, commitTree(project.root, base))
    : files.flatMap(({ cases }) => cases.map(({ id }) => id));
  return { tree, files, targets };
}

export async function gatherFacts(
  project: Project,
  { tree, files, targets }: Awaited<ReturnType<typeof auditTargets>>,
  { measures, signal }: { measures: boolean; signal: AbortSignal },
) {
  const evidence = measuredEvidence(project, { tree, files }, signal);
  const measurements = measures ? await evidence.survey(targets, true) : undefined;
  return { facts: factsOf(project, tree, measurements), problems: evidence.problems };
}

import type { Project } from "../config/project.ts";
import type { EditPlanner } from "../domain/edit-plan.ts";
import type { FileEdit } from "../domain/file-edit.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import { applyEdit } from "../edit/apply-edit.ts";
import { unifiedDiff } from "../edit/diff.ts";
import type { FileChange } from "../github/commits.ts";
import type { Proposal } from "../github/markers.ts";
import { findingsOf } from "../github/memory.ts";
import type { LinkTo } from "../github/proposal-text.ts";
import { discoverTests } from "../languages/discover.ts";
import { git } from "../system/git.ts";
import { commitTree } from "../system/trees.ts";
import { createEditPlanner } from "./edits.ts";

/** A project at one commit, ready to plan edits. */
export type Snapshot = { project: Project; commit: string; tree: SourceTree; plan: EditPlanner };

/** The planner parses the whole suite, so it is made only once there is something to plan. */
export function snapshotAt(
  project: Project,
  commit: string,
  known: readonly Proposal[],
  tree = commitTree(project.root, commit),
): Snapshot {
  let planner: Promise<EditPlanner> | undefined;
  const plan: EditPlanner = async (...request) => {
    planner ??= createEditPlanner(project, tree, findingsOf(known));
    return (await planner)(...request);
  };
  return { project, commit, tree, plan };
}

/** The edited files in full, as a commit made through the API needs them. */
export function changesOf({ project, commit, tree }: Snapshot, edits: readonly FileEdit[]) {
  return edits.map((edit): FileChange => {
    const source = tree.read(edit.path);
    const outcome = source && applyEdit(source.text, edit);
    if (!source || outcome?.kind !== "edited")
      throw new Error(`The edit does not fit ${edit.path}`);
    const entry = git(project.root, ["--literal-pathspecs", "ls-tree", commit, "--", edit.path]);
    return {
      path: project.prefix + edit.path,
      executable: entry.startsWith("100755"),
      content: edit.removesFile ? undefined : Buffer.from(outcome.text, source.encoding),
    };
  });
}

export function patchOf({ project, tree }: Snapshot, edits: readonly FileEdit[]): string {
  return edits
    .map((edit) => unifiedDiff(tree.read(edit.path)?.text ?? "", edit, project.prefix))
    .join("");
}

/** Finds tests in a tree, parsing only their files. */
export async function locateTests(project: Project, tree: SourceTree, ids: readonly TestId[]) {
  const paths = [...new Set(ids.map(pathOf))].filter((path) => tree.has(path));
  const files = await discoverTests({ ...tree, paths }, project.settings);
  return new Map(files.flatMap((file) => file.cases.map((test) => [test.id, test] as const)));
}

export async function linksFor(
  repositoryUrl: string,
  snapshot: Snapshot,
  proposals: readonly Proposal[],
): Promise<LinkTo> {
  const named = findingsOf(proposals).flatMap(({ test, coveredBy }) => [test, coveredBy ?? test]);
  const tests = await locateTests(snapshot.project, snapshot.tree, named);
  return (id) => {
    const path = (snapshot.project.prefix + pathOf(id)).split("/").map(encodeSegment).join("/");
    const test = tests.get(id);
    const lines = test ? `#L${test.startLine}-L${test.endLine}` : "";
    return `${repositoryUrl}/blob/${snapshot.commit}/${path}${lines}`;
  };
}

/** A parenthesis would end a Markdown link. */
function encodeSegment(segment: string): string {
  return encodeURIComponent(segment).replaceAll("(", "%28").replaceAll(")", "%29");
}

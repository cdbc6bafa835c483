import type { Project } from "../config/project.ts";
import { sumOf } from "../domain/collections.ts";
import type { EditPlanner } from "../domain/edit-plan.ts";
import { carriesEdit, editUnits } from "../domain/edit-units.ts";
import type { FileEdit } from "../domain/file-edit.ts";
import { type Finding, gradeSchema } from "../domain/finding.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import { applyEdit } from "../edit/apply-edit.ts";
import { takenByPlainApply } from "../edit/choose.ts";
import { unifiedDiff } from "../edit/diff.ts";
import type { FileChange } from "../github/commits.ts";
import type { Proposal } from "../github/markers.ts";
import { type LinkTo, type Offer, weakestGrade } from "../github/proposal-text.ts";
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

export function findingsOf(proposals: readonly Proposal[]): Finding[] {
  return proposals.flatMap((proposal) => proposal.findings);
}

/** Best first. A proposal that would do the same as an `earlier` one keeps its age. */
export function propose(findings: readonly Finding[], earlier: readonly Proposal[] = []) {
  const ages = new Map(earlier.map((proposal) => [effectOf(proposal.findings), proposal.since]));
  const now = Math.floor(Date.now() / 1000);
  return editUnits(findings.filter((finding) => finding.action !== "keep"))
    .map(
      (unit): Proposal => ({
        findings: [...unit],
        plain: unit.every(takenByPlainApply),
        since: ages.get(effectOf(unit)) ?? now,
      }),
    )
    .sort((one, other) => rankOf(one) - rankOf(other) || linesOf(other) - linesOf(one));
}

/** A proposal whose edit is refused is dropped: doing it by hand would be just as wrong. */
export async function offersOf(snapshot: Snapshot, proposals: readonly Proposal[]) {
  const offers: Offer[] = [];
  for (const proposal of proposals) {
    if (!proposal.findings.every(carriesEdit)) offers.push({ proposal });
    else {
      const { edits } = await snapshot.plan(proposal.findings, { preview: true });
      if (edits.length > 0) offers.push({ proposal, diff: patchOf(snapshot, edits) });
    }
  }
  return offers;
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

/** Proposals that rely on a test which the base branch has since changed: the merge would lose both. */
export async function undercutByBase(
  project: Project,
  { mergeBase, baseTip }: { mergeBase: string; baseTip: string },
  proposals: readonly Proposal[],
): Promise<Set<Proposal>> {
  const reliedOn = (findings: readonly Finding[]) =>
    findings.flatMap((finding) => finding.reliesOn.map(({ test }) => test));
  const ids = reliedOn(findingsOf(proposals));
  if (mergeBase === baseTip || ids.length === 0) return new Set();
  const then = await locateTests(project, commitTree(project.root, mergeBase), ids);
  const now = await locateTests(project, commitTree(project.root, baseTip), ids);
  const hasChanged = (id: TestId) => then.has(id) && then.get(id)?.hash !== now.get(id)?.hash;
  return new Set(proposals.filter(({ findings }) => reliedOn(findings).some(hasChanged)));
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

function effectOf(findings: readonly Finding[]): string {
  return JSON.stringify(
    findings.map((one) => [
      [one.id, one.action, one.grade, one.protection, one.contextHash],
      [one.newCode?.code, one.newCode?.imports],
      one.reliesOn.map(({ test, testHash, contextHash }) => [test, testHash, contextHash]),
    ]),
  );
}

/** What plain `apply` takes, then the rest by grade. */
function rankOf({ findings, plain }: Proposal): number {
  const grades = gradeSchema.options;
  return grades.indexOf(weakestGrade(findings)) + (plain ? 0 : grades.length);
}

function linesOf({ findings }: Proposal): number {
  return sumOf(findings, ({ startLine, endLine }) => endLine - startLine + 1);
}

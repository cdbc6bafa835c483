import type { Project } from "../config/project.ts";
import { carriesEdit } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import type { Proposal } from "../github/markers.ts";
import { findingsOf } from "../github/memory.ts";
import type { Offer } from "../github/proposal-text.ts";
import { commitTree } from "../system/trees.ts";
import { locateTests, patchOf, type Snapshot } from "./snapshot.ts";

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

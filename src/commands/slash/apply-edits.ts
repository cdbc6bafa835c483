import { groupBy } from "../../domain/collections.ts";
import { escapeMarkdown } from "../../domain/markdown.ts";
import type { FileChange } from "../../github/commits.ts";
import type { Proposal } from "../../github/markers.ts";
import { filesOf, findingsOf, idOf, knownProposals, type Standing } from "../../github/memory.ts";
import { titleOf } from "../../github/proposal-text.ts";
import { undercutByBase } from "../offers.ts";
import { promisesAround } from "../promises.ts";
import { fetchPull, openRemoteProject } from "../session.ts";
import { changesOf, patchOf, snapshotAt } from "../snapshot.ts";
import type { CommandContext } from "./index.ts";

type Prepared = { made: Proposal[]; changes: FileChange[]; patch: string; refusals: string[] };

/** Plans the edits on the head as it is now. A test that changed since its review is refused. */
export async function prepareEdits(
  { session, conversation }: CommandContext,
  chosen: readonly Standing[],
): Promise<Prepared> {
  const prepared: Prepared = { made: [], changes: [], patch: "", refusals: [] };
  if (chosen.length === 0) return prepared;
  const { head } = conversation.pull;
  const base = await fetchPull(session, conversation.pull);
  // One project may lie inside another, and neither's plan knows of the other's.
  const claimed = new Set<string>();

  for (const [prefix, standing] of groupBy(chosen, ({ scope }) => scope.prefix)) {
    const project = await openRemoteProject(session, { prefix, trusted: base.baseTip });
    const known = knownProposals(conversation, prefix);
    const snapshot = snapshotAt(project, head, known);
    const wanted = [
      ...new Map(standing.map(({ proposal }) => [idOf(proposal), proposal])).values(),
    ];
    const undercut = await undercutByBase(project, base, wanted);
    const breach = await promisesAround(session.github, project, { conversation, head, ...base });
    const proposals = wanted.filter((proposal) => {
      const objection = undercut.has(proposal)
        ? "the base branch changed a test that it relies on"
        : filesOf(prefix, proposal).some((path) => claimed.has(path))
          ? "an edit for another project needs the same file. If it still holds, ask again"
          : breach(proposal);
      if (objection) prepared.refusals.push(`${titleOf(proposal)}: ${objection}.`);
      return !objection;
    });

    const { edits, skipped } = await snapshot.plan(findingsOf(proposals));
    const carriedOut = new Set(edits.flatMap((edit) => edit.findings));
    const made = proposals.filter((proposal) => carriedOut.has(idOf(proposal)));
    for (const path of made.flatMap((proposal) => filesOf(prefix, proposal))) claimed.add(path);
    prepared.made.push(...made);
    prepared.changes.push(...changesOf(snapshot, edits));
    prepared.patch += patchOf(snapshot, edits);
    prepared.refusals.push(...skipped.map(({ reason }) => `${escapeMarkdown(reason)}.`));
  }
  return prepared;
}

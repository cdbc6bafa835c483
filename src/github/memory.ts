import { guardsOf } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import { canWrite } from "./access.ts";
import type { GitHub } from "./client.ts";
import { type Conversation, ofKind, type Posted } from "./conversation.ts";
import { type Proposal, type Scope, sameScope } from "./markers.ts";

/** A proposal that still stands in a comment. */
export type Standing = { scope: Scope; proposal: Proposal; post: Posted };

/**
 * The tests that people chose to keep, counted from the repository's root. An edited comment
 * counts here too, since keeping a test loses nothing.
 */
export async function keptTests(github: GitHub, conversation: Conversation): Promise<Set<TestId>> {
  const threads = ofKind("thread", conversation.threads);
  const open = threads.filter(({ marker, resolved }) => marker.state === "open" && !resolved);
  const writers = new Set<string>();
  for (const login of new Set(open.flatMap((thread) => thread.thumbsDownBy))) {
    if (await canWrite(github, login)) writers.add(login);
  }
  const dismissed = threads.filter(
    ({ marker: { state }, resolved, thumbsDownBy }) =>
      state === "kept" ||
      (state === "open" && (resolved || thumbsDownBy.some((login) => writers.has(login)))),
  );
  return new Set([
    ...dismissed.flatMap(({ marker }) => testsOf(marker.scope, marker.proposal)),
    ...ofKind("reply", conversation.comments).flatMap(({ marker }) => marker.kept),
  ]);
}

export function idOf(proposal: Proposal): string {
  return proposal.findings[0].id;
}

export function findingsOf(proposals: readonly Proposal[]): Finding[] {
  return proposals.flatMap((proposal) => proposal.findings);
}

/** The files that it edits or relies on, from the repository's root. */
export function filesOf(prefix: string, { findings }: Proposal): string[] {
  return findings
    .flatMap((finding) => [finding.test, ...guardsOf(finding)])
    .map((test) => prefix + pathOf(test));
}

export function testsOf(scope: Scope, proposal: Proposal): TestId[] {
  return proposal.findings.map((finding) => scope.prefix + finding.test);
}

export function isKept(kept: ReadonlySet<TestId>, scope: Scope, proposal: Proposal): boolean {
  return testsOf(scope, proposal).some((test) => kept.has(test));
}

export function standingProposals({ threads, comments }: Conversation): Standing[] {
  return [...threads, ...comments].flatMap((post) => {
    const { marker } = post;
    if (marker.kind === "reply" || marker.kind === "tracking") return [];
    if (marker.kind === "thread" && marker.state !== "open") return [];
    const proposals = marker.kind === "thread" ? [marker.proposal] : marker.proposals;
    return proposals.map((proposal) => ({ scope: marker.scope, proposal, post }));
  });
}

/** One scope's standing proposals, less those that someone else may have altered. */
export function trustedProposals(conversation: Conversation, scope: Scope): Proposal[] {
  return standingProposals(conversation)
    .filter(({ post }) => !post.editedBy && post.marker.kind !== "pruning")
    .filter((standing) => sameScope(standing.scope, scope))
    .map(({ proposal }) => proposal);
}

/** Every proposal made for a project, closed ones too: what an applied one relied on must stay. */
export function knownProposals(conversation: Conversation, prefix: string): Proposal[] {
  const closed = ofKind("thread", conversation.threads)
    .filter(({ marker }) => marker.state === "closed")
    .map(({ marker }) => marker);
  const applied = ofKind("reply", conversation.comments).flatMap(({ marker }) => marker.applied);
  const standing = standingProposals(conversation).filter(({ post }) => !post.editedBy);
  return [...closed, ...applied, ...standing]
    .filter(({ scope }) => scope.prefix === prefix)
    .map(({ proposal }) => proposal);
}

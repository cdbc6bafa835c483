import type { Project } from "../config/project.ts";
import { carriesEdit, guardsOf } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import { type CoverPromise, promisesInForce } from "../domain/promises.ts";
import type { SourceTree } from "../domain/source.ts";
import { keepsEveryCheck } from "../edit/admit.ts";
import type { GitHub } from "../github/client.ts";
import type { Conversation } from "../github/conversation.ts";
import type { Proposal } from "../github/markers.ts";
import { promisesIn, readPromises } from "../github/promises.ts";
import { commitTree } from "../system/trees.ts";
import { locateTests } from "./snapshot.ts";

/** Why a proposal would undo what another edit relies on, as a clause about its test. */
export type PromiseCheck = (proposal: Proposal) => string | undefined;

/**
 * Holds proposals to what the pull requests other than `except` promise. A merged one binds where
 * its test is gone from `base`. An open one binds at once, since it may be applied at any moment.
 */
export async function promisesOfOthers(
  github: GitHub,
  project: Project,
  { base, except }: { base: SourceTree; except?: number },
): Promise<PromiseCheck> {
  const pulls = (await readPromises(github)).filter(({ number }) => number !== except);
  const merged = pulls.filter((pull) => pull.merged).flatMap(({ promises }) => promises);
  const breaksMerged = await promisesMade(project, base, merged);

  const pending = pulls
    .filter((pull) => !pull.merged)
    .flatMap(({ number, promises }) => promises.map((promise) => ({ ...promise, number })))
    .filter(({ succeeds }) => !succeeds);
  const reliedOnIn = new Map(pending.map(({ keep, number }) => [keep, number]));
  const removedIn = new Map(pending.map(({ covers, number }) => [covers, number]));
  const breaksPending = (finding: Finding) => {
    const needing = reliedOnIn.get(project.prefix + finding.test);
    if (needing) return `an edit in #${needing} relies on it`;
    const removing = guardsOf(finding)
      .map((test) => removedIn.get(project.prefix + test))
      .find(Boolean);
    return removing ? `an edit in #${removing} changes a test that it relies on` : undefined;
  };
  return (proposal) =>
    breaksMerged(proposal) ?? lossesOf(proposal).map(breaksPending).find(Boolean);
}

/** Also holds them to what was applied on this pull request, for any project. */
export async function promisesAround(
  github: GitHub,
  project: Project,
  { conversation, head, baseTip }: { conversation: Conversation; head: string; baseTip: string },
): Promise<PromiseCheck> {
  const { pull, comments } = conversation;
  const own = await promisesMade(project, commitTree(project.root, head), promisesIn(comments));
  const base = commitTree(project.root, baseTip);
  const others = await promisesOfOthers(github, project, { base, except: pull.number });
  return (proposal) => own(proposal) ?? others(proposal);
}

/** The findings after which a test may check less than it did. */
export function lossesOf({ findings }: Proposal): Finding[] {
  return findings.filter((finding) => carriesEdit(finding) && !keepsEveryCheck(finding));
}

/** A covered test outside the project cannot be looked for, and so counts as gone. */
async function promisesMade(
  project: Project,
  tree: SourceTree,
  promises: readonly CoverPromise[],
): Promise<PromiseCheck> {
  const { prefix } = project;
  const inProject = (test: TestId) => (test.startsWith(prefix) ? [test.slice(prefix.length)] : []);
  const present = await locateTests(
    project,
    tree,
    promises.flatMap(({ covers }) => inProject(covers)),
  );
  const inForce = promisesInForce(promises, (test) =>
    inProject(test).some((id) => present.has(id)),
  );
  const kept = new Set(inForce.map(({ keep }) => keep));
  return (proposal) =>
    lossesOf(proposal).some(({ test }) => kept.has(prefix + test))
      ? "an earlier deletion relies on it"
      : undefined;
}

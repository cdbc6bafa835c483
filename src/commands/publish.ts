import type { AuditReport } from "../domain/audit-report.ts";
import type { Finding } from "../domain/finding.ts";
import { branchTip, createTree } from "../github/commits.ts";
import { isFailure } from "../github/failures.ts";
import type { Proposal, Scope } from "../github/markers.ts";
import { findingsOf, idOf, isKept } from "../github/memory.ts";
import { commitText, type LinkTo } from "../github/proposal-text.ts";
import {
  isOurCommit,
  openPruningPull,
  type PruningHistory,
  readPruningHistory,
  replaceBranch,
  updatePruningPull,
} from "../github/pruning.ts";
import { type PruningOutcome, pruningBody, trackingText } from "../github/schedule-text.ts";
import { keepIssueCurrent } from "../github/tracking-issue.ts";
import { commitTree } from "../system/trees.ts";
import { promisesOfOthers } from "./promises.ts";
import { propose } from "./proposals.ts";
import { commitDetails, openRemoteProject, requireCommit, type Session } from "./session.ts";
import { changesOf, linksFor, type Snapshot, snapshotAt } from "./snapshot.ts";

type Publication = {
  scope: Scope;
  /** The commit that was audited, and its branch. */
  commit: string;
  baseBranch: string;
  report: AuditReport;
  /** The findings whose edits were made and tested. Undefined if no such job reported. */
  verified?: readonly Finding[];
};

type Pruning = { history: PruningHistory; snapshot: Snapshot; linkTo: LinkTo };

/** Brings the pruning pull request and the tracking issue in line with a full audit. */
export async function publishAudit(session: Session, publication: Publication) {
  const { scope, commit, baseBranch, report } = publication;
  const trusted = requireCommit(session, commit);
  const project = await openRemoteProject(session, { ...scope, trusted });
  const snapshot = snapshotAt(project, commit, []);
  const history = await readPruningHistory(session.github, scope);
  // A pull request may have been merged since the audit began.
  const baseTip = requireCommit(session, (await branchTip(session.github, baseBranch)) ?? commit);
  const base = commitTree(project.root, baseTip);
  const breach = await promisesOfOthers(session.github, project, {
    base,
    except: history.open?.number,
  });
  const wanted = (findings: readonly Finding[]) =>
    propose(findings).filter((one) => !isKept(history.rejected, scope, one) && !breach(one));

  const verified = publication.verified && asAudited(publication.verified, report);
  const graded = new Map(verified?.map((finding) => [finding.id, finding]));
  const proposals = wanted(report.findings.map((finding) => graded.get(finding.id) ?? finding));
  const linkTo = await linksFor(session.repositoryUrl, snapshot, proposals);
  const pruning: PruningOutcome = verified
    ? await prune(session, publication, wanted(verified), { history, snapshot, linkTo })
    : { kind: "not verified" };

  const text = trackingText(report, proposals, { scope, linkTo, runUrl: session.runUrl, pruning });
  await keepIssueCurrent(session.github, scope, {
    body: text,
    isWorthOpening: proposals.length > 0,
  });
  return { pruning, text };
}

/** The verifying job ran repository code, so it may grade the audit's edits but supply none. */
function asAudited(verified: readonly Finding[], report: AuditReport): Finding[] {
  const byId = new Map(verified.map((finding) => [finding.id, finding]));
  return report.findings.flatMap((finding) => {
    const { grade, evidence } = byId.get(finding.id) ?? {};
    const newCode = finding.newCode && { ...finding.newCode, hasRun: true };
    return grade ? [{ ...finding, grade, evidence, newCode }] : [];
  });
}

async function prune(
  session: Session,
  { scope, commit, baseBranch, report }: Publication,
  verified: readonly Proposal[],
  { history, snapshot, linkTo }: Pruning,
): Promise<PruningOutcome> {
  const { github, repositoryUrl, runUrl } = session;
  const { branch, open, mergedHeads } = history;
  const tip = await branchTip(github, branch);
  const current = tip && !mergedHeads.has(tip) ? commitDetails(session, tip) : undefined;
  if (open?.ours === false || (current && !isOurCommit(current)))
    return { kind: "left alone", branch };

  const { edits } = await snapshot.plan(findingsOf(verified));
  const carriedOut = new Set(edits.flatMap((edit) => edit.findings));
  const made = verified.filter((proposal) => carriedOut.has(idOf(proposal)));
  const body = pruningBody(made, { scope, linkTo, runUrl });
  if (made.length === 0) {
    const isComplete = report.files.every((file) => file.unaudited === undefined);
    if (open && isComplete) await updatePruningPull(github, open.number, { body, state: "closed" });
    return { kind: "nothing verified" };
  }

  const next = {
    ...commitText(made, `Verified in ${runUrl}`),
    parent: commit,
    parentTree: commitDetails(session, commit).tree,
    changes: changesOf(snapshot, edits),
  };
  const tree = await createTree(github, next);
  if (tree !== current?.tree && !(await replaceBranch(github, { branch, tip }, next, tree))) {
    return { kind: "left alone", branch };
  }
  if (open) {
    await updatePruningPull(github, open.number, { body });
    return { kind: "pull request", number: open.number };
  }
  try {
    const number = await openPruningPull(github, { scope, branch, base: baseBranch, body });
    return { kind: "pull request", number };
  } catch (error) {
    if (!isFailure(error, "forbidden")) throw error;
    const url = `${repositoryUrl}/compare/${encodeURIComponent(baseBranch)}...${branch}?expand=1`;
    return { kind: "branch only", url, reason: error.message };
  }
}

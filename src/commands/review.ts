import type { Project } from "../config/project.ts";
import type { SettingOverrides } from "../config/schema.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import type { TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import { type Conversation, readConversation } from "../github/conversation.ts";
import { GitHubError } from "../github/failures.ts";
import { fitBody, type Proposal, type Scope } from "../github/markers.ts";
import {
  findingsOf,
  isKept,
  keptTests,
  knownProposals,
  trustedProposals,
} from "../github/memory.ts";
import type { Offer } from "../github/proposal-text.ts";
import type { PullTarget } from "../github/pulls.ts";
import { auditNote, summaryText } from "../github/summary-text.ts";
import { commitTree } from "../system/trees.ts";
import { auditedTree } from "./audited-tree.ts";
import { offersOf, undercutByBase } from "./offers.ts";
import { lossesOf, promisesAround } from "./promises.ts";
import { propose } from "./proposals.ts";
import { fetchPull, openRemoteProject, type Session } from "./session.ts";
import { showReview } from "./show-review.ts";
import { linksFor, locateTests, snapshotAt } from "./snapshot.ts";

type ReviewOptions = {
  target: PullTarget;
  scope: Scope;
  overrides: SettingOverrides;
  maxThreads: number;
  audit(
    project: Project,
    options: { tree: SourceTree; base: SourceTree; kept: TestId[] },
  ): Promise<AuditReport>;
};

export type ReviewOutcome = {
  report: AuditReport;
  offers: Offer[];
  /** Everything that was found, in Markdown, whether or not it could be posted. */
  text: string;
  /** Why the pull request does not show it. */
  unposted?: GitHubError | "superseded";
};

/** Audits the tests that a pull request touches, from git objects alone, and posts the result. */
export async function reviewPull(session: Session, options: ReviewOptions): Promise<ReviewOutcome> {
  const { target, scope, overrides, maxThreads } = options;
  const base = await fetchPull(session, target);
  const project = await openRemoteProject(session, { ...scope, trusted: base.baseTip, overrides });
  const tree = await auditedTree(project, target.head, base.mergeBase);

  const before = await recall(session, target);
  const report = await options.audit(project, {
    tree,
    base: commitTree(project.root, base.mergeBase),
    kept: [...before.kept].flatMap((test) =>
      test.startsWith(scope.prefix) ? [test.slice(scope.prefix.length)] : [],
    ),
  });

  // Agents take a while, and people push, comment and resolve threads meanwhile.
  const { conversation, kept, refusal } = report.model ? await recall(session, target) : before;
  const earlier = conversation ? trustedProposals(conversation, scope) : [];
  const unjudged = await stillUnjudged(project, tree, report, earlier);
  const found = propose([...report.findings, ...findingsOf(unjudged)], earlier);
  const undercut = await undercutByBase(project, base, found);
  const wanted = found.filter((one) => !isKept(kept, scope, one) && !undercut.has(one));
  const breach =
    conversation && wanted.flatMap(lossesOf).length > 0
      ? await promisesAround(session.github, project, { conversation, head: target.head, ...base })
      : undefined;
  const proposals = wanted.filter((one) => !breach?.(one));

  const known = conversation ? knownProposals(conversation, scope.prefix) : [];
  const snapshot = snapshotAt(project, target.head, known, tree);
  const offers = await offersOf(snapshot, proposals);
  const linkTo = await linksFor(session.repositoryUrl, snapshot, proposals);
  const note = auditNote(report);
  const text = fitBody(offers.length, (shown) => {
    const [listed, leftOut] = [offers.slice(0, shown), offers.length - shown];
    return summaryText({ scope, inline: [], listed, leftOut, note, linkTo });
  });

  const outcome = { report, offers, text };
  if (!conversation) return { ...outcome, unposted: refusal };
  if (conversation.pull.head !== target.head || !conversation.pull.open) {
    return { ...outcome, unposted: "superseded" };
  }
  const state = { scope, snapshot, offers, linkTo, note, kept, applied: new Map(), maxThreads };
  return { ...outcome, unposted: await refusalOf(showReview(session, conversation, state)) };
}

type Memory = { conversation?: Conversation; kept: Set<TestId>; refusal?: GitHubError };

async function recall({ github }: Session, { number }: PullTarget): Promise<Memory> {
  try {
    const conversation = await readConversation(github, number);
    return { conversation, kept: await keptTests(github, conversation) };
  } catch (error) {
    if (error instanceof GitHubError) return { kept: new Set(), refusal: error };
    throw error;
  }
}

async function refusalOf(work: Promise<void>): Promise<GitHubError | undefined> {
  try {
    await work;
  } catch (error) {
    if (error instanceof GitHubError) return error;
    throw error;
  }
}

/** A model's earlier proposals for unchanged tests on which this audit has no verdict, as in an outage. */
async function stillUnjudged(
  project: Project,
  tree: SourceTree,
  report: AuditReport,
  earlier: readonly Proposal[],
): Promise<Proposal[]> {
  const unfinished = new Set(
    report.files.filter((file) => file.unaudited || !report.model).map((file) => file.path),
  );
  const judged = new Set(
    report.findings
      .filter(({ action, source }) => action !== "keep" || source === "agent")
      .map(({ test }) => test),
  );
  const candidates = earlier.filter(({ findings }) =>
    findings.every(
      ({ source, path, test }) => source === "agent" && unfinished.has(path) && !judged.has(test),
    ),
  );
  const ids = findingsOf(candidates).map(({ test }) => test);
  const tests = await locateTests(project, tree, ids);
  return candidates.filter(({ findings }) =>
    findings.every(({ test, testHash }) => tests.get(test)?.hash === testHash),
  );
}

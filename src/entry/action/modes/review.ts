import { setOutput } from "@actions/core";
import { factsSchema } from "../../../commands/facts.ts";
import { type ReviewOutcome, reviewPull } from "../../../commands/review.ts";
import type { Session } from "../../../commands/session.ts";
import { canWrite } from "../../../github/access.ts";
import { paragraphs } from "../../../github/proposal-text.ts";
import { type PullTarget, pullAt } from "../../../github/pulls.ts";
import { auditNote, costNote } from "../../../github/summary-text.ts";
import { audit } from "../auditor.ts";
import { takeOver } from "../handover.ts";
import { annotate, attempt, MAX_ANNOTATIONS, say, summarize } from "../log.ts";
import { openSession } from "../session.ts";
import { pullOf, type Step } from "../step.ts";

/** Advice must not turn a pull request red, so whatever goes wrong here is a warning. */
export async function run(step: Step): Promise<void> {
  await attempt("review the pull request", async () => {
    const session = openSession(step);
    const target = pullOf(step) ?? (await pullOfRun(step, session));
    if (!target) return say("This event is about no open pull request, so there is no review.");

    const mayUseModel = await maySpend(step, session, target);
    const readFacts = async () => (await takeOver(step, ["measure"], factsSchema))[0];
    const facts =
      step.event.eventName === "pull_request"
        ? await attempt("read the test job's measurements", readFacts)
        : undefined;
    const outcome = await reviewPull(session, {
      target,
      scope: step.scope,
      overrides: step.overrides,
      maxThreads: step.maxComments,
      audit: (project, scope) => audit(step, project, { ...scope, facts, mayUseModel }),
    });
    await show(step, target, outcome);
  });
}

function pullOfRun({ event }: Step, { github }: Session) {
  const finished = event.payload.workflow_run;
  if (finished?.event !== "pull_request") return undefined;
  const { head_repository: from, head_branch: branch, head_sha: sha } = finished;
  return pullAt(github, { repository: from?.full_name ?? "", branch, sha });
}

/** A stranger must not spend the key by pushing. A writer can, by running the job again. */
async function maySpend({ apiKey, baseUrl }: Step, { github }: Session, target: PullTarget) {
  if (!target.fromFork || !(apiKey || baseUrl)) return true;
  if (await canWrite(github, process.env.GITHUB_TRIGGERING_ACTOR ?? "")) return true;
  say("Someone without write access started this run, so only the rules judge it.");
  return false;
}

async function show(step: Step, target: PullTarget, outcome: ReviewOutcome): Promise<void> {
  const { report, offers, text, unposted } = outcome;
  setOutput("findings", offers.length);
  await summarize(paragraphs(text, costNote(report)));
  if (auditNote(report)) annotate("warning", "The audit is incomplete. The job summary says why.");
  if (unposted === "superseded")
    return say("The pull request has moved on, so nothing was posted.");
  if (!unposted) return;

  const { eventName, actor } = step.event;
  const isReadOnly =
    eventName === "pull_request" && (target.fromFork || actor === "dependabot[bot]");
  if (isReadOnly && unposted.kind === "forbidden") {
    say("This run's token cannot write, so the review is in the job summary.");
  } else annotate("warning", `The review is only in the job summary. ${unposted.message}`);
  for (const { proposal } of offers.slice(0, MAX_ANNOTATIONS)) {
    const { path, startLine, endLine, action, reason } = proposal.findings[0];
    const place = { file: step.scope.prefix + path, startLine, endLine };
    annotate("notice", reason, { ...place, title: `tests-diet: ${action}` });
  }
}

import { setOutput } from "@actions/core";
import { publishAudit } from "../../../commands/publish.ts";
import { verificationSchema } from "../../../commands/verify.ts";
import { auditReportSchema } from "../../../domain/audit-report.ts";
import { requireHandover, takeOver } from "../handover.ts";
import { annotate, say, summarize } from "../log.ts";
import { openSession } from "../session.ts";
import type { Step } from "../step.ts";

export async function run(step: Step): Promise<void> {
  if (!step.onDefaultBranch) return say("Only an audit of the default branch is published.");
  const report = await requireHandover(step, "audit", auditReportSchema);
  const [verification] = await takeOver(step, ["verify"], verificationSchema);
  const { pruning, text } = await publishAudit(openSession(step), {
    scope: step.scope,
    commit: step.event.sha,
    baseBranch: step.defaultBranch,
    report,
    verified: verification?.findings,
  });
  if (pruning.kind === "pull request") setOutput("pull-request", pruning.number);
  if (pruning.kind === "branch only")
    annotate("warning", `${pruning.reason} Open it at ${pruning.url}`);
  await summarize(text);
}

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { setOutput } from "@actions/core";
import { saveAudit } from "../../../commands/audit-store.ts";
import { factsSchema } from "../../../commands/facts.ts";
import { propose } from "../../../commands/proposals.ts";
import { openRemoteProject, requireCommit } from "../../../commands/session.ts";
import { UserError } from "../../../domain/errors.ts";
import { counted } from "../../../domain/figures.ts";
import { paragraphs } from "../../../github/proposal-text.ts";
import { auditNote, costNote, heading } from "../../../github/summary-text.ts";
import { commitTree } from "../../../system/trees.ts";
import { audit } from "../auditor.ts";
import { handOver, takeOver, uploadFile } from "../handover.ts";
import { annotate, attempt, summarize } from "../log.ts";
import { openSession } from "../session.ts";
import { pullOf, type Step } from "../step.ts";

export async function run(step: Step): Promise<void> {
  // Its settings come from the audited commit, which must not be a pull request's.
  if (pullOf(step))
    throw new UserError("On a pull request, use `mode: review` instead of `audit`.");
  const { scope, overrides } = step;
  const session = openSession(step);
  const trusted = requireCommit(session, step.event.sha);
  const project = await openRemoteProject(session, { ...scope, trusted, overrides });
  const tree = commitTree(project.root, trusted);
  const [facts] = await takeOver(step, ["measure"], factsSchema);

  const report = await audit(step, project, { tree, facts, mayUseModel: true });
  await handOver(step, "audit", report);
  await attempt("upload the HTML report", async () => {
    await saveAudit(project, report, tree);
    const page = join(step.scratch, `tests-diet-${step.scopeKey}.html`);
    copyFileSync(join(project.stateDir, "tests-diet.html"), page);
    await uploadFile(page);
  });

  const proposals = propose(report.findings).length;
  const note = auditNote(report);
  setOutput("findings", proposals);
  await summarize(
    paragraphs(heading(scope, counted(proposals, "proposal")), note, costNote(report)),
  );
  if (note) annotate("warning", "The audit is incomplete. The next run goes on where it stopped.");
}

import { z } from "zod";
import type { Project } from "../config/project.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import { type Finding, findingSchema } from "../domain/finding.ts";
import { gradeFindings } from "../evidence/grade.ts";
import type { Proposal } from "../github/markers.ts";
import { findingsOf } from "../github/memory.ts";
import { workingTree } from "../system/trees.ts";
import { applyFindings } from "./apply.ts";
import { measuredEvidence } from "./audit-evidence.ts";
import { auditScope } from "./audit-scope.ts";
import { propose } from "./proposals.ts";

export const verificationSchema = z.object({
  version: z.literal(1),
  findings: z.array(findingSchema),
});

type VerifyOptions = {
  isRejected(proposal: Proposal): boolean;
  maxEdits: number;
  mayRunModelCode: boolean;
  signal: AbortSignal;
};

/** Makes the best edits of an audit in the working tree, and says which survive the tests. */
export async function verifyAudit(project: Project, report: AuditReport, options: VerifyOptions) {
  const { isRejected, maxEdits, mayRunModelCode, signal } = options;
  const wanted = (findings: readonly Finding[]) =>
    propose(findings).filter(
      (proposal) =>
        !isRejected(proposal) &&
        proposal.findings.every(
          ({ language, grade }) => language === "python" && grade !== "lossy",
        ),
    );
  const graded = await measureVerdicts(
    project,
    report,
    findingsOf(wanted(report.findings)),
    signal,
  );
  const isModelCode = ({ newCode, protection }: Finding) =>
    newCode?.author === "model" && protection === undefined;
  const batch = wanted(graded)
    .filter(({ plain, findings }) => plain || (mayRunModelCode && findings.every(isModelCode)))
    .slice(0, maxEdits);
  return applyFindings(project, findingsOf(batch), { audit: report, force: true, signal });
}

/** The audit's job could run nothing, so only now can the mutants go where the model's verdicts are. */
async function measureVerdicts(
  project: Project,
  report: AuditReport,
  candidates: readonly Finding[],
  signal: AbortSignal,
): Promise<Finding[]> {
  const deletions = candidates.filter(({ action }) => action === "delete");
  if (deletions.every(({ grade }) => grade !== "judged")) return report.findings;
  const tree = workingTree(project.root);
  const { files, contextHashes } = await auditScope(project, { tree });
  const evidence = measuredEvidence(project, { tree, files }, signal);
  await evidence.survey(
    deletions.map(({ test }) => test),
    false,
  );
  const measurements = await evidence.examine(deletions);
  const examined = new Set(deletions.map(({ id }) => id));
  return gradeFindings(report.findings, measurements, files, contextHashes).map((finding, index) =>
    examined.has(finding.id) ? finding : (report.findings[index] ?? finding),
  );
}

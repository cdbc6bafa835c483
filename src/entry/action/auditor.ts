import { type AuditOptions, auditSuite } from "../../commands/audit.ts";
import {
  type Facts,
  measurementsFor,
  restoreVerdicts,
  verdictsFolder,
} from "../../commands/facts.ts";
import type { Project } from "../../config/project.ts";
import type { AuditReport } from "../../domain/audit-report.ts";
import { saveAsNewest } from "./cache.ts";
import { explain, redactData, say } from "./log.ts";
import type { Step } from "./step.ts";

type Request = Pick<AuditOptions, "tree" | "base" | "kept"> & {
  facts?: Facts;
  mayUseModel: boolean;
};

/** Audits without running repository code. If the model cannot be used, the rules still report. */
export async function audit(step: Step, project: Project, request: Request): Promise<AuditReport> {
  const { facts, mayUseModel, ...scope } = request;
  const { apiKey, baseUrl, signal } = step;
  const options: AuditOptions = {
    ...scope,
    measurements: facts && measurementsFor(scope.tree, facts),
    useModel: false,
    signal,
    onEvent: (event) => event.kind === "notice" && say(event.text),
  };
  if (!mayUseModel || !(apiKey || baseUrl)) return auditSuite(project, options);

  if (facts) restoreVerdicts(project, facts);
  const report = await auditSuite(project, { ...options, useModel: true, apiKey, baseUrl }).catch(
    async (error) => ({
      ...(await auditSuite(project, options)),
      problems: [`The model could not be used: ${explain(error)}`],
    }),
  );
  if (report.usage.requests > 0) await saveAsNewest(step, "verdicts", verdictsFolder(project));
  return redactData(report);
}

import { openAccess } from "../agents/access.ts";
import { estimateGroups } from "../agents/estimate.ts";
import { type JobRequest, prepareJob } from "../agents/job.ts";
import { nameOf } from "../agents/models/choose-model.ts";
import type { Project } from "../config/project.ts";
import type { AuditPlan } from "../domain/audit-plan.ts";
import { sumOf } from "../domain/collections.ts";
import { auditScope, type ScopeOptions } from "./audit-scope.ts";

export type PlanOptions = ScopeOptions & Pick<JobRequest, "limit" | "fresh" | "replan">;

/** What an audit would cover and cost. It runs no test, calls no model and stores nothing. */
export async function planAudit(project: Project, options: PlanOptions): Promise<AuditPlan> {
  const access = await openAccess(project, {});
  const model = access.model?.model;
  const { files, targets, contextHashes, covers } = await auditScope(project, options);
  const request = { ...options, files, targets, contextHashes, ruleFindings: [] };
  const job = prepareJob(project, request, model);
  const groups = estimateGroups(job, model);
  const total = (field: "inputTokens" | "outputTokens" | "cost"): number =>
    sumOf(groups, (group) => group[field] ?? 0);
  const targeted = new Set(targets);

  return {
    version: 1,
    model: model ? nameOf(model) : null,
    files: files
      .filter(({ path }) => covers(path))
      .map(({ path, language, cases }) => ({
        path,
        language,
        cases: cases
          .filter(({ id }) => targeted.has(id))
          .map(({ id, name, startLine, endLine }) => ({ id, name, startLine, endLine })),
      })),
    stored: job.ledger.verdicts.size,
    groups,
    groupsBeyondLimit: job.beyondLimit.length,
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
    cost: groups.some(({ cost }) => cost === null) ? null : total("cost"),
    warnings: access.warnings,
  };
}

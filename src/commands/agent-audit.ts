import type { Project } from "../config/project.ts";
import type { AuditEvent } from "../domain/audit-progress.ts";
import type { Usage } from "../domain/audit-report.ts";
import { UserError } from "../domain/errors.ts";
import type { Finding } from "../domain/finding.ts";
import type { ProjectPath, TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";

export type AgentAuditOptions = {
  tree: SourceTree;
  /** The whole suite. */
  files: readonly TestFile[];
  targets: readonly TestId[];
  contextHashes: ReadonlyMap<TestId, string>;
  ruleFindings: readonly Finding[];
  measurements?: Measurements;
  apiKey?: string;
  baseUrl?: string;
  limit?: number;
  fresh?: boolean;
  replan?: boolean;
  signal?: AbortSignal;
  onEvent?: (event: AuditEvent) => void;
};

export type AgentAudit = {
  findings: Finding[];
  files: Map<ProjectPath, { usage?: Usage; unaudited?: string }>;
  model: string;
  usage: Usage;
};

export async function requireModel(
  _project: Project,
  _options: Pick<AgentAuditOptions, "apiKey" | "baseUrl">,
): Promise<void> {}

export async function auditWithAgents(
  _project: Project,
  _options: AgentAuditOptions,
): Promise<AgentAudit> {
  throw new UserError("No model is available. Run `tests-diet audit --no-model`.");
}

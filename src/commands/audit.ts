import type { Project } from "../config/project.ts";
import type { AuditedFile, AuditReport } from "../domain/audit-report.ts";
import { messageOf } from "../domain/errors.ts";
import type { TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import { sumUsage } from "../domain/usage.ts";
import { gradeFindings } from "../evidence/grade.ts";
import { byPlace, commitmentsOf } from "../rules/carry-over.ts";
import { keptBy } from "../rules/keep.ts";
import { noticesOf } from "../rules/notices.ts";
import { reconcile, settle } from "../rules/reconcile.ts";
import { runRules } from "../rules/run-rules.ts";
import type { AgentAudit, AgentAuditOptions } from "./agent-audit.ts";
import { givenEvidence, measuredEvidence } from "./audit-evidence.ts";
import { type AuditScope, auditScope, type ScopeOptions } from "./audit-scope.ts";
import { storedAudit } from "./audit-store.ts";

export type AuditOptions = ScopeOptions &
  Pick<
    AgentAuditOptions,
    "apiKey" | "baseUrl" | "limit" | "fresh" | "replan" | "signal" | "onEvent"
  > & {
    /** Without them, no repository code runs. */
    measurements?: Measurements | "measure";
    useModel: boolean;
    /** Tests that a person has said to keep. */
    kept?: readonly TestId[];
  };

/** The time budget can tell agents about the mutants of this many tests before they judge. */
const FEW_TESTS = 50;

/** Rules, evidence and agents, reconciled. The report holds only the tests in scope, and is not stored. */
export async function auditSuite(project: Project, options: AuditOptions): Promise<AuditReport> {
  const { tree, signal } = options;
  const agents = options.useModel ? await import("./agent-audit.ts") : undefined;
  await agents?.requireModel(project, options);

  const scope = await auditScope(project, options);
  const { files, suite, targets, contextHashes } = scope;
  const restriction = options.base || options.only ? targets : undefined;
  const commitments = commitmentsOf(storedAudit(project), { tree, files }, restriction);
  const evidence =
    options.measurements === "measure"
      ? measuredEvidence(project, { tree, files }, signal, options.fresh)
      : givenEvidence(options.measurements);
  const measurements = await evidence.survey(
    targets,
    options.useModel && targets.length <= FEW_TESTS,
  );
  signal?.throwIfAborted();

  const isKept = keptBy(project.settings.keep, options.kept);
  const rules = await runRules(suite, {
    targets: new Set(targets),
    contextHashes,
    isKept,
    commitments,
    measurements,
  });

  const problems: string[] = [];
  const judged = await agents
    ?.auditWithAgents(project, {
      ...options,
      files,
      targets,
      contextHashes,
      ruleFindings: rules.findings,
      measurements,
    })
    .catch((error) => {
      problems.push(`The agents could not run: ${messageOf(error)}`);
      return undefined;
    });

  const reconciled = reconcile(
    {
      ofRules: rules.findings,
      ofAgents: judged?.findings ?? [],
      protections: rules.protections,
      isKept: (test) => isKept(test) || rules.markedToKeep.has(test),
    },
    commitments,
  );
  // Grading must know of the standing edits, so as to rest nothing on a test that they remove.
  const everything = [...reconciled, ...commitments.standing];
  const graded = gradeFindings(
    everything,
    await evidence.examine(reconciled),
    files,
    contextHashes,
  );

  return {
    version: 1,
    createdAt: new Date().toISOString(),
    model: judged?.model ?? null,
    files: auditedFiles(scope, judged, problems[0]),
    findings: settle(graded.slice(0, reconciled.length), commitments).sort(byPlace),
    notices: noticesOf(suite).filter(({ path }) => scope.covers(path)),
    usage: judged?.usage ?? sumUsage([]),
    problems: [...evidence.problems, ...problems],
    scope: restriction,
    extraLanguages: project.settings.extraLanguages,
  };
}

function auditedFiles(
  scope: AuditScope,
  judged: AgentAudit | undefined,
  agentFailure: string | undefined,
): AuditedFile[] {
  const targets = new Set(scope.targets);
  return scope.files
    .filter(({ path }) => scope.covers(path))
    .map(({ path, language, cases }) => {
      const tests = cases.filter(({ id }) => targets.has(id)).length;
      return {
        path,
        language,
        tests,
        unaudited: tests > 0 ? agentFailure : undefined,
        ...judged?.files.get(path),
      };
    });
}

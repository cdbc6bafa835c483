import { type Access, openAccess } from "../agents/access.ts";
import { announce } from "../agents/announcement.ts";
import type { BriefSources } from "../agents/brief/brief.ts";
import { findingsOf } from "../agents/findings.ts";
import { type Job, type JobRequest, prepareJob } from "../agents/job.ts";
import { nameOf } from "../agents/models/choose-model.ts";
import type { Credentials, OpenModel } from "../agents/models/open-model.ts";
import { runPool } from "../agents/pool.ts";
import { teamRules } from "../agents/system-prompt.ts";
import { openExtraTools } from "../agents/tools/extra-tools.ts";
import type { Project } from "../config/project.ts";
import type { AuditEvent } from "../domain/audit-progress.ts";
import type { Usage } from "../domain/audit-report.ts";
import { groupBy } from "../domain/collections.ts";
import { UserError } from "../domain/errors.ts";
import type { Finding } from "../domain/finding.ts";
import { type ProjectPath, pathOf } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import { sumUsage } from "../domain/usage.ts";
import { describeEvidence } from "../evidence/facts.ts";

export type AgentAuditOptions = JobRequest &
  Credentials & {
    measurements?: Measurements;
    signal?: AbortSignal;
    onEvent?: (event: AuditEvent) => void;
  };

export type AgentAudit = {
  findings: Finding[];
  files: Map<ProjectPath, { usage?: Usage; unaudited?: string }>;
  model: string;
  usage: Usage;
};

/** Extensions run code when they load, so a project's are loaded once. */
const accesses = new WeakMap<Project, Promise<Access>>();

/** Throws, saying what to do, if no model is available. Call it before any slow step. */
export async function requireModel(
  project: Project,
  { apiKey, baseUrl }: Credentials,
): Promise<Access & { model: OpenModel }> {
  // A missing instructions file should be refused as early.
  teamRules(project);
  const opening = accesses.get(project) ?? openAccess(project, { apiKey, baseUrl });
  accesses.set(project, opening);
  const { model, ...access } = await opening;
  if (model) return { ...access, model };
  const named = project.settings.model;
  throw new UserError(
    [
      `${named ? `No key or login was found for the model "${named}"` : "No model is available"}. Do one of these:`,
      "  - set a provider's key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or log in with Pi",
      "  - set TESTS_DIET_BASE_URL to an OpenAI-compatible server",
      "  - run `tests-diet audit --no-model` to use only the rules and the evidence",
      ...access.warnings,
    ].join("\n"),
  );
}

/** A bad key, the cap or an interruption throws nothing: the files left over are `unaudited`. */
export async function auditWithAgents(
  project: Project,
  options: AgentAuditOptions,
): Promise<AgentAudit> {
  const { measurements, signal, onEvent = () => {} } = options;
  const say = (text: string): void => onEvent({ kind: "notice", text });
  const access = await requireModel(project, options);
  const { model } = access;
  access.warnings.forEach(say);

  const job = prepareJob(project, options, model.model);
  const hasWork = job.groups.length > 0;
  const extra = hasWork ? await openExtraTools(project, access, { signal, warn: say }) : undefined;
  try {
    if (hasWork) say(announce(job, model.model, project.settings));
    const evidence = measurements && evidenceFor(job, measurements);
    const outcomes = await runPool(project, job, { model, extra, evidence, signal, onEvent });
    const files = [...groupBy(outcomes, ({ path }) => path)].map(([path, parts]) => {
      const usage = sumUsage(parts.flatMap((part) => part.usage ?? []));
      return [path, { usage, unaudited: parts.find((part) => part.unaudited)?.unaudited }] as const;
    });
    return {
      findings: findingsOf(job),
      files: new Map(files),
      model: nameOf(model.model),
      usage: sumUsage(files.map(([, { usage }]) => usage)),
    };
  } finally {
    await extra?.close();
  }
}

function evidenceFor({ tree, audited }: Job, measurements: Measurements): BriefSources["evidence"] {
  const measured = new Map(measurements.tests.map((test) => [test.id, test]));
  const collectedAs = new Map(
    audited.flatMap(({ cases }) =>
      cases.map(({ id, collectedAs }) => [id, collectedAs?.[0] ?? id]),
    ),
  );
  const mentioned = [
    ...measurements.mutants.map(({ fault }) => fault.path),
    ...measurements.tests.map(({ id }) => pathOf(id)),
  ];
  // A mutant quotes its line, and a test may run files that must not reach the model.
  const hidden = [...new Set(mentioned)].filter((path) => !tree.has(path));
  return {
    linesRun: (test) => Object.entries(measured.get(collectedAs.get(test) ?? test)?.lines ?? {}),
    describe: (test) =>
      describeEvidence(collectedAs.get(test) ?? test, measurements)
        .split("\n")
        .filter((line) => !hidden.some((path) => line.includes(path)))
        .join(" "),
  };
}

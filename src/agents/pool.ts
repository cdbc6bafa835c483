import pMap from "p-map";
import type { Project } from "../config/project.ts";
import type { AuditEvent, AuditProgress } from "../domain/audit-progress.ts";
import type { Usage } from "../domain/audit-report.ts";
import { messageOf } from "../domain/errors.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { splitUsage } from "../domain/usage.ts";
import { type AgentKit, runAgent } from "./agent.ts";
import { type BriefSources, createBriefer } from "./brief/brief.ts";
import { createGateway } from "./gateway.ts";
import type { Job } from "./job.ts";
import { nameOf } from "./models/choose-model.ts";
import type { OpenModel } from "./models/open-model.ts";
import { publishProgress, waiting } from "./progress.ts";
import type { ExtraTools } from "./tools/extra-tools.ts";
import { createReadTools } from "./tools/read-tools.ts";
import { loadCodeCheck } from "./verdicts/check-code.ts";
import { checkReport } from "./verdicts/check-report.ts";
import { saveVerdicts } from "./verdicts/store.ts";

type PoolOptions = {
  model: OpenModel;
  extra?: ExtraTools;
  evidence: BriefSources["evidence"];
  signal?: AbortSignal;
  onEvent(event: AuditEvent): void;
};

/** What became of one agent's share of a file. */
type FileOutcome = { path: ProjectPath; usage?: Usage; unaudited?: string };

const BEYOND_LIMIT = "The limit on groups was reached. Run the audit again to go on.";

/** Runs an agent for each group. Verdicts go into the job's ledger and the store as they come. */
export async function runPool(
  project: Project,
  job: Job,
  { model, extra, evidence, signal = new AbortController().signal, onEvent }: PoolOptions,
): Promise<FileOutcome[]> {
  const { settings, stateDir } = project;
  const judge = { model: nameOf(model.model), rubric: job.rubric };
  const runs = job.groups.map((group) => ({ group, progress: waiting(group) }));
  const progress: AuditProgress = {
    version: 1,
    pid: process.pid,
    startedAt: new Date().toISOString(),
    state: "running",
    model: judge.model,
    sizing: JSON.stringify(job.sizing),
    reused: job.ledger.verdicts.size,
    groups: [...runs.map((run) => run.progress), ...job.beyondLimit.map(waiting)],
  };
  const publisher = publishProgress(stateDir, progress, (current) =>
    onEvent({ kind: "progress", progress: current }),
  );
  const gateway = createGateway(model, settings, signal);
  const checkCode = await loadCodeCheck();
  let briefFor: AgentKit["briefFor"] | undefined;

  const kit: AgentKit = {
    settings,
    model,
    gateway,
    signal,
    systemPrompt: job.systemPrompt,
    tools: [...createReadTools(job.tree), ...(extra?.tools ?? [])],
    hooks: extra?.hooks,
    briefFor(group) {
      briefFor ??= createBriefer({ ...job, evidence }, job.sizing.budget);
      return briefFor(group);
    },
    deliver(assignment, reported) {
      const check = checkReport(reported, assignment, job.ledger, checkCode);
      if (check.kind === "rejected") return check.problems;
      job.ledger.enter(check.verdicts);
      try {
        saveVerdicts(stateDir, assignment.file.path, check.verdicts, judge);
      } catch (error) {
        gateway.stop(messageOf(error));
      }
      return [];
    },
    onChange: publisher.soon,
  };

  publisher.now();
  const outcomes = await pMap(
    runs,
    async ({ group, progress }) => {
      const givenUp = await runAgent(group, progress, kit);
      const weights = group.assignments.map(({ tokens }) => tokens);
      const shares = splitUsage(progress.usage, weights);
      return group.assignments.map(({ file: { path } }, index) => ({
        path,
        usage: shares[index],
        unaudited: givenUp.get(path),
      }));
    },
    { concurrency: settings.concurrency },
  );
  progress.state = progress.groups.every(({ state }) => state === "done") ? "done" : "unfinished";
  publisher.now();
  const stopReason = gateway.stopReason();
  if (stopReason) onEvent({ kind: "notice", text: `The agents stopped. ${stopReason}` });

  const skipped = job.beyondLimit.flatMap(({ assignments }) => assignments);
  return [
    ...outcomes.flat(),
    ...skipped.map(({ file: { path } }) => ({ path, unaudited: BEYOND_LIMIT })),
  ];
}

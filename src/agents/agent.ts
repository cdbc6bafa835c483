import { Agent, type AgentTool } from "@earendil-works/pi-agent-core";
import type { Settings } from "../config/schema.ts";
import type { GroupProgress } from "../domain/audit-progress.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { sumUsage } from "../domain/usage.ts";
import { contentHash } from "../system/hash.ts";
import type { Gateway } from "./gateway.ts";
import type { Assignment, Group } from "./groups.ts";
import type { OpenModel } from "./models/open-model.ts";
import { VERDICT_TOKENS } from "./tokens.ts";
import { defineTool } from "./tools/define-tool.ts";
import type { ExtraTools } from "./tools/extra-tools.ts";
import { fileReportSchema, type ReportedVerdict } from "./verdicts/verdict.ts";

/** What all the agents of a pool share. */
export type AgentKit = {
  settings: Settings;
  model: OpenModel;
  gateway: Gateway;
  systemPrompt: string;
  tools: readonly AgentTool[];
  hooks: ExtraTools["hooks"];
  briefFor(group: Group): string;
  /** Checks a file's report and, if there are no problems to return, stores it. */
  deliver(assignment: Assignment, reported: readonly ReportedVerdict[]): string[];
  onChange(): void;
};

const REPORT_TOOL = "report_file";
const SPARE_OUTPUT_TOKENS = 8192;

/** Runs one agent until each file is reported or given up. Returns why, for each one given up. */
export async function runAgent(
  group: Group,
  progress: GroupProgress,
  kit: AgentKit,
): Promise<Map<ProjectPath, string>> {
  const { maxRejections, maxIdleTurns, transport } = kit.settings;
  const open = new Map(group.assignments.map((assignment) => [assignment.file.path, assignment]));
  const givenUp = new Map<ProjectPath, string>();
  const rejections = new Map<ProjectPath, number>();
  let idleTurns = 0;
  let proseTurns = 0;

  const update = (change: Partial<GroupProgress>): void => {
    Object.assign(progress, change);
    kit.onChange();
  };
  const giveUp = (paths: Iterable<ProjectPath>, reason: string): void => {
    for (const path of [...paths]) if (open.delete(path)) givenUp.set(path, reason);
  };
  const stillOpen = (): string => [...open.keys()].join(", ");

  const reportTool = defineTool(
    REPORT_TOOL,
    "Deliver all the verdicts for one file.",
    fileReportSchema,
    ({ path, verdicts }) => {
      const assignment = open.get(path);
      if (!assignment) throw new Error(`${path} needs no report. These do: ${stillOpen()}`);
      const problems = kit.deliver(assignment, verdicts);
      if (problems.length > 0)
        throw new Error(`Rejected. Send the whole report again.\n- ${problems.join("\n- ")}`);
      open.delete(path);
      idleTurns = -1;
      update({
        filesJudged: progress.filesJudged + 1,
        testsJudged: progress.testsJudged + assignment.tests.length,
      });
      return "Accepted.";
    },
  );

  const { model, thinking } = kit.model;
  const ownTools = [reportTool, ...kit.tools];
  const agent: Agent = new Agent({
    ...kit.hooks,
    initialState: {
      systemPrompt: kit.systemPrompt,
      model,
      thinkingLevel: thinking,
      tools: ownTools.filter((tool) => tool === ownTools.find(({ name }) => name === tool.name)),
    },
    transport,
    // Over SSE this is only a cache key, which agents share. A websocket belongs to one session.
    sessionId: contentHash(kit.systemPrompt + (transport === "sse" ? "" : group.label)),
    streamFn: kit.gateway.streamFor({
      maxTokens: Math.min(model.maxTokens, SPARE_OUTPUT_TOKENS + 3 * VERDICT_TOKENS * group.tests),
      onUsage: (usage) => update({ usage: sumUsage([progress.usage, usage]) }),
      onActivity: (activity) => update({ activity }),
    }),
    finishTurn: async ({ message, toolResults }) => {
      if (message.stopReason === "error" || message.stopReason === "aborted") return undefined;
      // Counted here, so that a call that pi refuses as malformed or cut off counts too.
      const failed = new Set(toolResults.flatMap((r) => (r.isError ? r.toolCallId : [])));
      for (const part of message.content) {
        if (part.type !== "toolCall" || part.name !== REPORT_TOOL || !failed.has(part.id)) continue;
        const path =
          open.size === 1 && !part.arguments.path ? stillOpen() : `${part.arguments.path}`;
        rejections.set(path, (rejections.get(path) ?? 0) + 1);
        if (rejections.get(path) === maxRejections)
          giveUp([path], `The model's report was rejected ${maxRejections} times.`);
      }

      idleTurns += 1;
      proseTurns = toolResults.length === 0 ? proseTurns + 1 : 0;
      if (proseTurns >= maxRejections)
        giveUp(open.keys(), `The model answered in prose and never called ${REPORT_TOOL}.`);
      if (idleTurns >= maxIdleTurns)
        giveUp(open.keys(), `The model delivered nothing in ${maxIdleTurns} turns.`);
      if (open.size === 0) return { action: "end" };
      if (proseTurns > 0) {
        const content = `Prose is discarded. Call ${REPORT_TOOL} for: ${stillOpen()}`;
        agent.followUp({ role: "user", content, timestamp: Date.now() });
      }
      return undefined;
    },
  });
  agent.subscribe((event) => {
    if (event.type === "tool_execution_start") update({ activity: event.toolName });
  });

  const abort = (): void => agent.abort();
  kit.gateway.signal.addEventListener("abort", abort);
  update({ state: "running" });
  if (!kit.gateway.signal.aborted) await agent.prompt(kit.briefFor(group));
  kit.gateway.signal.removeEventListener("abort", abort);

  giveUp(open.keys(), kit.gateway.stopReason() ?? agent.state.errorMessage ?? "The agent stopped.");
  const [activity] = givenUp.values();
  update({ state: activity ? "unfinished" : "done", activity: activity ?? "" });
  return givenUp;
}

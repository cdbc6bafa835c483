import { Agent, type AgentTool, type FinishTurn } from "@earendil-works/pi-agent-core";
import type { Settings } from "../config/schema.ts";
import type { GroupProgress } from "../domain/audit-progress.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { sumUsage } from "../domain/usage.ts";
import { contentHash } from "../system/hash.ts";
import { createDocket, type Docket } from "./docket.ts";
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
  signal: AbortSignal;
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
): Promise<Docket["givenUp"]> {
  const { gateway, signal, systemPrompt } = kit;
  const { model, thinking } = kit.model;
  const { transport } = kit.settings;
  const docket = createDocket(group, kit.settings);
  const update = (change: Partial<GroupProgress>): void => {
    Object.assign(progress, change);
    kit.onChange();
  };
  const reportTool = createReportTool(docket, kit, ({ tests }) =>
    update({
      filesJudged: progress.filesJudged + 1,
      testsJudged: progress.testsJudged + tests.length,
    }),
  );

  const agent: Agent = new Agent({
    ...kit.hooks,
    initialState: {
      systemPrompt,
      model,
      thinkingLevel: thinking,
      tools: [reportTool, ...kit.tools],
    },
    transport,
    // Over SSE this is only a cache key, which agents share. A websocket belongs to one session.
    sessionId: contentHash(systemPrompt + (transport === "sse" ? "" : group.label)),
    streamFn: gateway.streamFor({
      maxTokens: Math.min(model.maxTokens, SPARE_OUTPUT_TOKENS + 3 * VERDICT_TOKENS * group.tests),
      onUsage: (usage) => update({ usage: sumUsage([progress.usage, usage]) }),
      onActivity: (activity) => update({ activity }),
    }),
    async finishTurn(turn) {
      if (signal.aborted || turn.message.stopReason === "error") return undefined;
      const calledTools = turn.toolResults.length > 0;
      docket.endTurn({ calledTools, rejected: rejectedIn(turn) });
      if (docket.open.size === 0) return { action: "end" };
      if (!calledTools) {
        const content = `Prose is discarded. Call ${REPORT_TOOL} for: ${owed(docket)}`;
        agent.followUp({ role: "user", content, timestamp: Date.now() });
      }
      return undefined;
    },
  });
  agent.subscribe((event) => {
    if (event.type === "tool_execution_start") update({ activity: event.toolName });
  });

  const abort = (): void => agent.abort();
  signal.addEventListener("abort", abort);
  update({ state: "running" });
  if (!gateway.stopReason()) await agent.prompt(kit.briefFor(group));
  signal.removeEventListener("abort", abort);

  docket.giveUpAll(gateway.stopReason() ?? agent.state.errorMessage ?? "The agent stopped early.");
  const [problem] = docket.givenUp.values();
  update({ state: problem ? "unfinished" : "done", activity: problem ?? "" });
  return docket.givenUp;
}

function createReportTool(
  docket: Docket,
  { deliver }: AgentKit,
  onAccepted: (assignment: Assignment) => void,
): AgentTool {
  const description = "Deliver all the verdicts for one file.";
  return defineTool(REPORT_TOOL, description, fileReportSchema, ({ path, verdicts }) => {
    const assignment = docket.open.get(path);
    if (!assignment) throw new Error(`${path} needs no report. These do: ${owed(docket)}`);
    const problems = deliver(assignment, verdicts);
    if (problems.length > 0)
      throw new Error(`Rejected. Send the whole report again.\n- ${problems.join("\n- ")}`);
    docket.accept(path);
    onAccepted(assignment);
    return "Accepted.";
  });
}

/** Read from the results, so that a call which pi refused as malformed or cut off counts too. */
function rejectedIn({ message, toolResults }: Parameters<FinishTurn>[0]): ProjectPath[] {
  const failed = new Set(
    toolResults.flatMap((result) => (result.isError ? result.toolCallId : [])),
  );
  return message.content.flatMap((part) =>
    part.type === "toolCall" && part.name === REPORT_TOOL && failed.has(part.id)
      ? String(part.arguments.path)
      : [],
  );
}

function owed(docket: Docket): string {
  return [...docket.open.keys()].join(", ");
}

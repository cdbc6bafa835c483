import type { AgentOptions, AgentTool } from "@earendil-works/pi-agent-core";
import { minimatch } from "minimatch";
import type { Project } from "../../config/project.ts";
import type { Access } from "../access.ts";

export type ExtraTools = {
  tools: AgentTool[];
  hooks?: Pick<AgentOptions, "beforeToolCall" | "afterToolCall" | "onPayload">;
  close(): Promise<void>;
};

const OWN_TOOL = /^(report_file|read_file|search)$/;

/** Starts the extensions and MCP servers, and keeps only the tools that the settings list. */
export async function openExtraTools(
  { root, settings }: Project,
  { model, pi, mcpServers }: Access,
  { signal, warn }: { signal?: AbortSignal; warn(text: string): void },
): Promise<ExtraTools> {
  const sources: ExtraTools[] = [];
  const close = async (): Promise<void> => {
    await Promise.allSettled(sources.map((source) => source.close()));
  };
  try {
    if (pi && model) sources.push(await pi.startExtensions(model.model));
    for (const [name, entry] of Object.entries(mcpServers)) {
      if (entry.enabled === false) continue;
      if (settings.tools.length === 0)
        warn(`The MCP server "${name}" is not started, since "tools" lists none of its tools.`);
      else
        sources.push(await (await import("./mcp.ts")).connectMcpServer(name, entry, root, signal));
    }
  } catch (error) {
    await close();
    throw error;
  }

  const offered = sources.flatMap(({ tools }) => tools).filter(({ name }) => !OWN_TOOL.test(name));
  const listed = settings.tools.flatMap((pattern) => {
    // pi writes a server named `a-b` as `a_b`, since not every provider allows a dash.
    const matches = offered.filter(({ name }) =>
      [pattern, pattern.replaceAll("-", "_")].some((form) => minimatch(name, form)),
    );
    if (matches.length === 0)
      warn(`"tools" lists ${pattern}, which no server or extension offers.`);
    return matches;
  });
  return { tools: [...new Set(listed)], hooks: sources[0]?.hooks, close };
}

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { AgentTool } from "@earendil-works/pi-agent-core";
import {
  createMcpToolName,
  limitMcpContent,
  McpClient,
  type McpTransport,
  normalizeMcpInputSchema,
  StdioTransport,
  StreamableHttpTransport,
  toLlmContent,
  validateMcpServerConfig,
} from "@earendil-works/pi-mcp";
import { messageOf, UserError } from "../../domain/errors.ts";
import { VERSION } from "../../domain/version.ts";
import type { ExtraTools } from "./extra-tools.ts";

/** A server gets what a program needs to start, and none of the user's keys unless `env` names them. */
const PASSED_VARIABLES =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|USERPROFILE|LOGNAME|SHELL|COMSPEC|TERM|LANG|LC_\w+|XDG_\w+|TMPDIR|TEMP|TMP|SYSTEMROOT|SYSTEMDRIVE|APPDATA|LOCALAPPDATA|PROGRAMFILES|VIRTUAL_ENV|(HTTPS?|NO)_PROXY)$/i;

export async function connectMcpServer(
  name: string,
  entry: unknown,
  root: string,
  signal?: AbortSignal,
): Promise<ExtraTools> {
  const roots = [{ uri: pathToFileURL(root).href }];
  const client = new McpClient({ name: "tests-diet", version: VERSION, roots });
  const close = (): Promise<void> => client.close();
  signal?.addEventListener("abort", close);
  try {
    await client.connect(transportOf(name, entry, root));
    const tools = (await client.listTools()).map(
      (tool): AgentTool => ({
        name: createMcpToolName(name, tool.name),
        label: tool.name,
        description: tool.description ?? tool.name,
        parameters: normalizeMcpInputSchema(tool.inputSchema),
        async execute(_id, input, signal) {
          const result = await client.callTool(tool.name, { ...(input as object) }, { signal });
          const { content } = await limitMcpContent(toLlmContent(result));
          return { content, details: undefined, isError: result.isError === true };
        },
      }),
    );
    return { tools, close };
  } catch (error) {
    await close();
    throw new UserError(
      `Could not use the MCP server "${name}": ${messageOf(error)}. Check its entry in "mcpServers".`,
    );
  }
}

function transportOf(name: string, entry: unknown, root: string): McpTransport {
  const server = validateMcpServerConfig(name, entry);
  if (server.kind === "invalid") throw new Error(server.error);
  if (server.kind === "http") {
    const { url, headers } = server.config;
    return new StreamableHttpTransport({ url, headers: withVariables(headers) });
  }
  const { command, args, cwd = ".", env } = server.config;
  const passed = Object.entries(process.env).flatMap(([key, value = ""]) =>
    PASSED_VARIABLES.test(key) ? [[key, value]] : [],
  );
  return new StdioTransport({
    command,
    args,
    cwd: resolve(root, cwd),
    env: { ...Object.fromEntries(passed), ...withVariables(env) },
    inheritEnv: false,
  });
}

/** Fills in `${NAME}`, so that a token need not be written in the settings. */
function withVariables(values: Record<string, string> = {}): Record<string, string> {
  const lookUp = (_: string, variable: string): string => {
    const value = process.env[variable];
    if (value === undefined) throw new Error(`the variable ${variable} is not set`);
    return value;
  };
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, value.replace(/\$\{(\w+)\}/g, lookUp)]),
  );
}

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { SettingOverrides } from "../../config/schema.ts";
import { messageOf } from "../../domain/errors.ts";

type SettingFlags = Omit<SettingOverrides, "outDir" | "extensions" | "mcpServers"> & {
  out?: string;
  extension?: string[];
  mcpConfig?: SettingOverrides["mcpServers"];
  match?: string[];
  caseStart?: string;
};

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const absolute = (path: string): string => resolve(path);

export function addProjectFlags(command: Command): Command {
  return command
    .option("--root <folder>", "the project's folder (default: the nearest one)")
    .option("--out <folder>", "where the map, caches and reports go", absolute)
    .option("--python <path>", "the interpreter that has pytest");
}

export function addAuditFlags(command: Command): Command {
  return command
    .option("--include <glob>", "audit only these test files (repeatable)", collect)
    .option("--exclude <glob>", "leave these test files out (repeatable)", collect)
    .option("--match <glob[:regex]>", "treat these files as tests too (repeatable)", collect)
    .option("--case-start <regex>", "the first line of a test in --match files")
    .option("--model <id>", "a bare id, provider/id or provider/id:level")
    .option("--thinking <level>", "how much the model reasons")
    .option("--instructions <file>", "the team's own rules, in Markdown", absolute)
    .option("--concurrency <n>", "agents at once", Number)
    .option("--budget <tokens>", "test code for one agent", Number)
    .option("--min-group <tokens>", "smaller groups join a neighbour", Number)
    .option("--tolerance <share>", "allowed overshoot of the budget", Number)
    .option("--max-cost <dollars>", "the most to spend", Number)
    .option("--evidence-seconds <n>", "time to spend on mutants", Number)
    .option("--max-rejections <n>", "invalid reports allowed for one file", Number)
    .option("--max-idle-turns <n>", "turns allowed without progress", Number)
    .option("--transport <kind>", "the connection to the provider")
    .option("--mcp-config <file>", "a JSON file of MCP servers", readMcpServers)
    .option("--tools <names>", "extra tools, comma-separated", (names) =>
      names.split(",").map((name) => name.trim()),
    )
    .option(
      "--extension <path>",
      "an extra pi extension (repeatable)",
      (path, earlier?: string[]) => collect(resolve(path), earlier),
    )
    .option("--agent-dir <folder>", "Pi's configuration folder", absolute)
    .option("--trust-project", "load the audited project's own Pi settings");
}

export function overridesOf(flags: SettingFlags): SettingOverrides {
  return {
    outDir: flags.out,
    python: flags.python,
    include: flags.include,
    exclude: flags.exclude,
    extraLanguages: flags.match && [
      { name: "custom", matchers: flags.match.map(matcherOf), caseStart: flags.caseStart },
    ],
    model: flags.model,
    thinking: flags.thinking,
    instructions: flags.instructions,
    concurrency: flags.concurrency,
    budget: flags.budget,
    minGroup: flags.minGroup,
    tolerance: flags.tolerance,
    maxCost: flags.maxCost,
    evidenceSeconds: flags.evidenceSeconds,
    maxRejections: flags.maxRejections,
    maxIdleTurns: flags.maxIdleTurns,
    transport: flags.transport,
    mcpServers: flags.mcpConfig,
    tools: flags.tools,
    extensions: flags.extension,
    agentDir: flags.agentDir,
    trustProject: flags.trustProject,
  };
}

function matcherOf(match: string): { include: string; contains?: string } {
  const [include = "", ...regex] = match.split(":");
  return { include, contains: regex.join(":") || undefined };
}

function readMcpServers(path: string): SettingOverrides["mcpServers"] {
  try {
    const config = JSON.parse(readFileSync(path, "utf8").trim());
    return config.mcpServers ?? config;
  } catch (error) {
    throw new InvalidArgumentError(`Give a JSON file of MCP servers (${messageOf(error)}).`);
  }
}

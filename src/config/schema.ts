import { z } from "zod";
import { DEFAULTS } from "./defaults.ts";

const globs = z.array(z.string().min(1));
const count = z.number().int().positive();

const pattern = z.string().refine(compiles, "Not a valid regular expression");

const languageSchema = z.strictObject({
  name: z.string().min(1).describe("What reports call the language."),
  matchers: z
    .array(
      z.strictObject({
        include: z.union([z.string().min(1), globs]).describe("Globs of candidate files."),
        contains: pattern.optional().describe("A file counts only if its text matches."),
        inline: z
          .boolean()
          .optional()
          .describe("The files hold production code too, which edits must leave."),
      }),
    )
    .min(1)
    .describe("Which files hold its tests."),
  caseStart: pattern.optional().describe("Matches a test's first line; group 1 is its name."),
  attribute: pattern.optional().describe("Matches a line above a test that belongs to it."),
  blockComments: z.boolean().optional().describe("Whether `/* */` comments exist."),
  blocks: z.enum(["braces", "indent"]).optional().describe("How a test's body ends."),
});

const mcpServerSchema = z.union(
  [
    z.looseObject({ url: z.url(), headers: z.record(z.string(), z.string()).optional() }),
    z.looseObject({
      command: z.string().min(1),
      args: z.array(z.string()).optional(),
      env: z.record(z.string(), z.string()).optional(),
      cwd: z.string().optional(),
    }),
  ],
  "Give a valid `url`, or a `command` with its `args` as a list",
);

/** The one source of the validation, of `schema.json` and of the reference page. */
export const settingsSchema = z.strictObject({
  $schema: z.string().optional().describe("Where editors find this schema."),

  python: z
    .string()
    .min(1)
    .optional()
    .describe("The interpreter. Otherwise the active virtual environment, `.venv`, then `PATH`."),
  runner: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('The command that starts pytest, such as `["uv", "run", "pytest"]`.'),
  alwaysRun: globs
    .default(DEFAULTS.alwaysRun)
    .describe("Globs of test files or test ids that run on every change."),
  affectsNoTest: globs
    .default(DEFAULTS.affectsNoTest)
    .describe("Globs of files whose changes run nothing, unless a test was seen to read them."),
  hangSeconds: z
    .number()
    .positive()
    .default(DEFAULTS.hangSeconds)
    .describe("A test that runs this long is stopped and reported as hung."),
  outDir: z
    .string()
    .min(1)
    .default(DEFAULTS.outDir)
    .describe("The folder for the map, caches and reports."),

  include: globs
    .default(DEFAULTS.include)
    .describe("Audit only test files that match one of these globs."),
  exclude: globs.default(DEFAULTS.exclude).describe("Globs of test files that are not audited."),
  keep: globs
    .default(DEFAULTS.keep)
    .describe("Globs of test files or test ids that are never edited."),
  evidenceSeconds: z
    .number()
    .nonnegative()
    .default(DEFAULTS.evidenceSeconds)
    .describe("Time to spend on mutants; 0 turns them off."),
  languages: z.array(languageSchema).optional().describe("Replaces the built-in languages."),
  extraLanguages: z
    .array(languageSchema)
    .default(DEFAULTS.extraLanguages)
    .describe("Adds to the built-in languages."),

  model: z
    .string()
    .min(1)
    .optional()
    .describe(
      "A bare id, `provider/id` or `provider/id:level`. Otherwise Pi's default, or a low-cost model of the provider whose key is set.",
    ),
  thinking: z
    .enum(["off", "minimal", "low", "medium", "high", "xhigh"])
    .default(DEFAULTS.thinking)
    .describe("How much the model reasons."),
  instructions: z
    .string()
    .min(1)
    .optional()
    .describe("A Markdown file of the team's own rules, given to every agent."),
  maxCost: z
    .number()
    .positive()
    .optional()
    .describe("The most that one audit may spend, in US dollars."),
  concurrency: count.default(DEFAULTS.concurrency).describe("Agents at once."),
  budget: count.default(DEFAULTS.budget).describe("Tokens of test code for one agent."),
  minGroup: z
    .number()
    .int()
    .nonnegative()
    .default(DEFAULTS.minGroup)
    .describe("A group with fewer tokens joins a neighbour."),
  tolerance: z
    .number()
    .nonnegative()
    .default(DEFAULTS.tolerance)
    .describe("The share by which a group may exceed the budget."),
  maxRejections: count
    .default(DEFAULTS.maxRejections)
    .describe("Invalid reports for one file before it is left unaudited."),
  maxIdleTurns: count
    .default(DEFAULTS.maxIdleTurns)
    .describe("Turns without progress before an agent is stopped."),
  transport: z
    .enum(["sse", "websocket", "auto"])
    .default(DEFAULTS.transport)
    .describe("The connection to the provider."),
  mcpServers: z
    .record(z.string(), mcpServerSchema)
    .default(DEFAULTS.mcpServers)
    .describe("MCP servers by name, each with a `url` or a `command`."),
  tools: z
    .array(z.string())
    .default(DEFAULTS.tools)
    .describe("MCP and extension tools that agents may call, such as `mcp__serena__find_*`."),
  extensions: z
    .array(z.string())
    .default(DEFAULTS.extensions)
    .describe("Extra pi extensions for the agents."),
  agentDir: z.string().min(1).optional().describe("Pi's configuration folder."),
  trustProject: z
    .boolean()
    .default(DEFAULTS.trustProject)
    .describe("Whether the audited project's own Pi settings load."),

  enabled: z.boolean().default(DEFAULTS.enabled).describe("Extension only: false turns it off."),
  testDirs: z
    .array(z.string())
    .optional()
    .describe(
      "Extension only: the folders that hold the suite. Otherwise pytest's `testpaths`, or else every folder named `tests`, `test` or `testing`.",
    ),
  scanExclude: z
    .array(z.string())
    .default(DEFAULTS.scanExclude)
    .describe(
      "Extension only: folders or globs that hold no tests of the suite, and count as `affectsNoTest`.",
    ),
  allowFullEnv: z
    .string()
    .min(1)
    .default(DEFAULTS.allowFullEnv)
    .describe("Extension only: the variable that lifts the guard on whole-suite runs."),
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingOverrides = z.input<typeof settingsSchema>;
export type LanguageSetting = z.output<typeof languageSchema>;

function compiles(source: string): boolean {
  try {
    new RegExp(source);
    return true;
  } catch {
    return false;
  }
}

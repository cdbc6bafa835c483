import { Command, InvalidArgumentError, Option } from "commander";
import { openProject } from "../../config/project.ts";
import { VERSION } from "../../domain/version.ts";
import { unfinishedApplyWarning } from "../../edit/unfinished.ts";
import { type CliContext, type ExitCode, tell } from "./context.ts";
import { addAuditFlags, addProjectFlags, overridesOf } from "./setting-flags.ts";

/** Each handler declares the type of its own flags; `operands` are the words after them. */
type Handler = (context: CliContext, flags: never, operands: string[]) => Promise<ExitCode>;

const BASE_HELP = "compare with this ref (default: the merge base with the default branch)";

export function createProgram(signal: AbortSignal): Command {
  const program = new Command("tests-diet")
    .description("Run the pytest tests that a change affects; remove tests that protect nothing.")
    .version(VERSION);

  const define = (usage: string, summary: string, load: () => Promise<{ run: Handler }>) => {
    const command = addProjectFlags(program.command(usage).description(summary));
    return command.option("--json", "print the result as JSON").action(async () => {
      const flags = command.opts();
      // `--no-model` makes commander store false under the name of the `model` setting.
      const overrides = overridesOf({ ...flags, model: flags.model || undefined });
      const project = await openProject({ cwd: process.cwd(), root: flags.root, overrides });
      const warning = unfinishedApplyWarning(project.stateDir);
      if (warning) tell(warning);
      const { run } = await load();
      process.exitCode = await run({ project, signal }, flags as never, command.args);
    });
  };

  define("test [pytest-args...]", "run the affected tests", () => import("./test.ts"))
    .option("--base <ref>", BASE_HELP)
    .option("--all", "run every test")
    .option("--shard <i/n>", "run only this part of the selection")
    .option("--junit <file>", "also write the results as JUnit XML");
  define("affected", "say what would run, and why", () => import("./affected.ts"))
    .option("--base <ref>", BASE_HELP)
    .option("--why <test>", "trace one test to the change that selects it");
  define(
    "record [pytest-args...]",
    "run everything and store the test map",
    () => import("./record.ts"),
  );

  addScopeFlags(
    define("plan", "list what an audit would cover and cost", () => import("./plan.ts")),
  );
  addScopeFlags(define("audit", "audit the suite", () => import("./audit.ts")))
    .alias("run")
    .option("--no-model", "use only the rules and the evidence");
  define("status", "show an audit's progress and cost", () => import("./status.ts")).option(
    "--watch",
    "keep showing it until the audit ends",
  );
  define("report", "write the reports again", () => import("./report.ts"));
  define("rebase", "move findings to where their tests now stand", () => import("./rebase.ts"));

  addEditFlags(define("apply [ids...]", "make the audit's edits", () => import("./apply.ts")));
  addEditFlags(define("delete [ids...]", "make only the deletions", () => import("./delete.ts")));

  define("init", "write the workflows and a starter config", () => import("./init.ts"))
    .option("--action <owner/repo@ref>", "where the workflow finds the Action")
    .option("--schedule", "also write the weekly audit workflow")
    .option("--force", "overwrite files that exist");
  return program;
}

function addScopeFlags(command: Command): Command {
  return addAuditFlags(command)
    .option("--base <ref>", "only the tests added or edited since this ref")
    .option("--only <prefix>", "only test files whose path starts with this")
    .option("--limit <n>", "at most this many groups", positiveInteger)
    .option("--fresh", "ignore stored verdicts")
    .option("--replan", "group the files again");
}

function addEditFlags(command: Command): Command {
  return command
    .option("--all", "include findings that plain apply leaves to a person")
    .option("--dry-run", "show the diff and change nothing")
    .option("--force", "edit files that have uncommitted changes")
    .option("--only <prefix>", "only test files whose path starts with this")
    .addOption(
      new Option("--min-confidence <level>", "skip findings below this").choices([
        "low",
        "medium",
        "high",
      ]),
    );
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(text);
}

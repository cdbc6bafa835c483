import { resolve } from "node:path";
import { runTests } from "../../commands/test.ts";
import { UserError } from "../../domain/errors.ts";
import type { Shard } from "../../domain/test-run.ts";
import { renderJunit } from "../../report/test-junit.ts";
import { renderTestText } from "../../report/test-text.ts";
import { writeAtomically } from "../../system/storage.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson, tell } from "./context.ts";

type Flags = { base?: string; all?: boolean; shard?: string; junit?: string; json?: boolean };

const MOST_SHARDS = 1000;

export async function run(
  { project, signal }: CliContext,
  flags: Flags,
  args: string[],
): Promise<ExitCode> {
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const report = await runTests(project, { base: flags.base, all: flags.all, shard, args, signal });
  const { verdict } = report.run;
  if (flags.json) printJson(report);
  else if (verdict === "incomplete") tell(`tests-diet: ${renderTestText(report)}`);
  else print(renderTestText(report));
  if (flags.junit) writeAtomically(resolve(flags.junit), renderJunit(report));
  return verdict === "passed" ? EXIT.fine : EXIT[verdict];
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > MOST_SHARDS) {
    throw new UserError(
      `--shard is "${text}". Give I/N, such as 2/4, with I from 1 to N and N at most ${MOST_SHARDS}.`,
    );
  }
  return { index, count };
}

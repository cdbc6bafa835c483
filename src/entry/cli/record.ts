import type { CliContext, ExitCode } from "./context.ts";
import { run as test } from "./test.ts";

/** Every run records what it runs, so recording the suite is running all of it. */
export function run(
  context: CliContext,
  flags: { json?: boolean },
  args: string[],
): Promise<ExitCode> {
  return test(context, { json: flags.json, all: true }, args);
}

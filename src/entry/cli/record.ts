import { existsSync } from "node:fs";
import { join } from "node:path";
import { MAP_FILE } from "../../select/map/store.ts";
import { type CliContext, EXIT, type ExitCode, tell } from "./context.ts";
import { run as test } from "./test.ts";

const NO_MAP =
  'tests-diet: No map was stored. A "runner" must end in pytest, no argument may cut the run short, and the disk needs room.';

/** Every run records what it runs, so recording the suite is running all of it. */
export async function run(
  context: CliContext,
  flags: { json?: boolean },
  args: string[],
): Promise<ExitCode> {
  const code = await test(context, { json: flags.json, all: true }, args);
  if (code === EXIT.fine && !existsSync(join(context.project.stateDir, MAP_FILE))) tell(NO_MAP);
  return code;
}

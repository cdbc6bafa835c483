import { UserError } from "../../domain/errors.ts";
import { EXIT, tell } from "./context.ts";
import { createProgram } from "./program.ts";

export async function main(): Promise<void> {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(name, () => interruption.abort());
  process.stdout.on("error", ignoreClosedPipe);
  try {
    await createProgram(interruption.signal).parseAsync();
  } catch (error) {
    if (error instanceof UserError) {
      tell(`tests-diet: ${error.message}`);
      process.exitCode = error.incomplete ? EXIT.incomplete : EXIT.failed;
    } else if (!interruption.signal.aborted) throw error;
  }
  if (interruption.signal.aborted) process.exitCode = EXIT.interrupted;
}

/** `tests-diet affected | head` closes the pipe early, which is no failure. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

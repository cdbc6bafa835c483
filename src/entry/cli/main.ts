import { UserError } from "../../domain/errors.ts";
import { EXIT, tell } from "./context.ts";
import { createProgram } from "./program.ts";

const FULL_OR_READ_ONLY = ["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES", "EPERM"];

export async function main(): Promise<void> {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(name, () => interruption.abort());
  process.stdout.on("error", ignoreClosedPipe);
  try {
    await createProgram(interruption.signal).parseAsync();
  } catch (error) {
    const refusal = error instanceof UserError ? error : diskTrouble(error);
    if (refusal) {
      tell(`tests-diet: ${refusal.message}`);
      process.exitCode = refusal.incomplete ? EXIT.incomplete : EXIT.failed;
    } else if (!interruption.signal.aborted) throw error;
  }
  if (interruption.signal.aborted) process.exitCode = EXIT.interrupted;
}

function diskTrouble(error: unknown): UserError | undefined {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return FULL_OR_READ_ONLY.includes(code)
    ? new UserError(`${message}. Check free space and permissions.`)
    : undefined;
}

/** `tests-diet affected | head` closes the pipe early, which is no failure. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

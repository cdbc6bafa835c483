import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../domain/errors.ts";
import { statePath, writeAtomically } from "./storage.ts";

/** Runs a long job, or refuses if another process is at the same one. A killed one holds nothing up. */
export async function asSoleRun<T>(
  stateDir: string,
  job: string,
  run: () => Promise<T>,
): Promise<T> {
  const folder = statePath(stateDir, `${job}-runs`);
  const claim = join(folder, String(process.pid));
  // Each claims first and looks second, so of two that start together at least one sees the other.
  writeAtomically(claim, "");
  try {
    for (const name of readdirSync(folder).filter((each) => /^[1-9]\d*$/.test(each))) {
      if (Number(name) === process.pid) continue;
      if (!isAlive(Number(name))) rmSync(join(folder, name), { force: true });
      else {
        throw new UserError(
          `Another \`tests-diet ${job}\` is running, as process ${name}. Wait for it to end; if that is some other program, delete ${join(folder, name)}.`,
        );
      }
    }
    return await run();
  } finally {
    rmSync(claim, { force: true });
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

import { mkdirSync, rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "../domain/errors.ts";

/** No holder needs this long, so a lock of this age was left by a run that was killed. */
const ABANDONED_MS = 10_000;
const RETRY_MS = 25;

/** Runs a short read, change and write of the file at `path` while no other run does. */
export async function withLock<T>(path: string, update: () => T): Promise<T> {
  const lock = `${path}.lock`;
  while (!tryToLock(lock)) {
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - since) > ABANDONED_MS) rmSync(lock, { recursive: true, force: true });
    else await sleep(RETRY_MS);
  }
  try {
    return update();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

function tryToLock(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw new UserError(
      `Could not create ${lock}: ${messageOf(error)}. Check free space and permissions.`,
    );
  }
}

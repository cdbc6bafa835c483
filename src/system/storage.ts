import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../domain/errors.ts";

/** Windows refuses to replace a file while a virus scanner or another run has it open. */
const HELD_OPEN = ["EPERM", "EACCES", "EBUSY"];
const PAUSES_MS = [10, 30, 100, 300, 1000];

/** A reader, or a run after a crash, sees the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  const draft = join(dirname(path), `.tests-diet-${randomUUID()}.tmp`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, content, { mode });
    replace(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft, { force: true });
    throw new UserError(
      `Could not write ${path}: ${messageOf(error)}. Check free space and permissions; the file is unchanged.`,
      { cause: error },
    );
  }
}

function replace(draft: string, path: string, [pause, ...later] = PAUSES_MS): void {
  try {
    renameSync(draft, path);
  } catch (error) {
    if (!pause || !HELD_OPEN.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    replace(draft, path, later);
  }
}

/** A path inside the state folder. Creates the folder, which ignores itself in git. */
export function statePath(stateDir: string, ...parts: string[]): string {
  const ignoreFile = join(stateDir, ".gitignore");
  if (!existsSync(ignoreFile)) writeAtomically(ignoreFile, "*\n");
  return join(stateDir, ...parts);
}

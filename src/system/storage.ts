import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../domain/errors.ts";

/** A reader, or a run after a crash, sees the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  const draft = join(dirname(path), `.tests-diet-${randomUUID()}.tmp`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new UserError(
      `Could not write ${path}: ${messageOf(error)}. Check free space and permissions; the file is unchanged.`,
      { cause: error },
    );
  }
}

/** A path inside the state folder. Creates the folder, which ignores itself in git. */
export function statePath(stateDir: string, ...parts: string[]): string {
  const ignoreFile = join(stateDir, ".gitignore");
  if (!existsSync(ignoreFile)) writeAtomically(ignoreFile, "*\n");
  return join(stateDir, ...parts);
}

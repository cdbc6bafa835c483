import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, UserError } from "../domain/errors.ts";

/** Lends `work` an empty folder. Its path has no links, as macOS's own has, and no short names. */
export async function inScratchFolder<T>(
  prefix: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = create(prefix);
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}

function create(prefix: string): string {
  try {
    return realpathSync.native(mkdtempSync(join(tmpdir(), prefix)));
  } catch (cause) {
    throw new UserError(
      `Could not create a folder in ${tmpdir()}: ${messageOf(cause)}. Check free space and permissions.`,
      { cause },
    );
  }
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // On Windows a child that outlives pytest holds its files. That must not cost the verdict.
  }
}

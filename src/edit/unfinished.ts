import { existsSync } from "node:fs";
import { join } from "node:path";

export const JOURNAL_FILE = "apply-journal.json";

/** Apart from the journal's reader, since every command asks at start-up. */
export function unfinishedApplyWarning(stateDir: string): string | undefined {
  return existsSync(join(stateDir, JOURNAL_FILE))
    ? "An apply has not finished, so test files may hold unverified edits. If it was killed, `tests-diet apply` undoes them before it starts over."
    : undefined;
}

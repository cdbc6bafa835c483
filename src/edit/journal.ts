import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../domain/errors.ts";
import { LIMITS } from "../domain/limits.ts";
import { statePath, writeAtomically } from "../system/storage.ts";

const entrySchema = z.object({
  path: z.string(),
  /** The file's bytes before the run, in base64. */
  original: z.string(),
  mode: z.number().int().min(0).max(0o777),
  /** The hash of each content that the run may have put there; null for a removal. */
  written: z.array(z.string().nullable()),
});

const journalSchema = z.object({
  version: z.literal(1),
  /** Files that may hold unverified edits. Saved before they are touched, emptied at the end. */
  pending: z.array(entrySchema),
  /** Files whose only uncommitted changes are verified edits, each with its hash. */
  verified: z.array(z.object({ path: z.string(), hash: z.string() })),
});

export type JournalEntry = z.infer<typeof entrySchema>;
export type Journal = Omit<z.infer<typeof journalSchema>, "version">;

const JOURNAL_FILE = "apply.json";

export function readJournal(stateDir: string): Journal {
  const path = join(stateDir, JOURNAL_FILE);
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return { pending: [], verified: [] };
  try {
    if (size > LIMITS.storedBytes) throw new Error("too large");
    return journalSchema.parse(JSON.parse(readFileSync(path, "utf8").trim()));
  } catch (error) {
    throw new UserError(
      `${path} is damaged, or comes from another version. Look over \`git diff\` for edits that an earlier apply did not verify, then delete that file.`,
      { cause: error },
    );
  }
}

export function writeJournal(stateDir: string, journal: Journal): void {
  writeAtomically(statePath(stateDir, JOURNAL_FILE), JSON.stringify({ ...journal, version: 1 }));
}

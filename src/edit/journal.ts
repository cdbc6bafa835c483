import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../domain/errors.ts";
import { readStored } from "../system/read-stored.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import { JOURNAL_FILE } from "./unfinished.ts";

const entrySchema = z.object({
  path: z.string(),
  /** The file's bytes before the run, in base64. */
  original: z.string(),
  mode: z.number().int().min(0).max(0o777),
  /** The hash of each content that the run may have put there; null for a removal. */
  written: z.array(z.string().nullable()),
});
const journalSchema = z.object({ version: z.literal(1), files: z.array(entrySchema) });

const verifiedFileSchema = z.object({ path: z.string(), hash: z.string() });
const verifiedSchema = z.object({ version: z.literal(1), files: z.array(verifiedFileSchema) });
const VERIFIED_FILE = "apply-verified.json";

/** A file that may hold unverified edits. It enters the journal before it is touched. */
export type JournalEntry = z.infer<typeof entrySchema>;
/** A file whose only uncommitted changes are verified edits. */
type VerifiedFile = z.infer<typeof verifiedFileSchema>;

export function readJournal(stateDir: string): JournalEntry[] {
  const path = join(stateDir, JOURNAL_FILE);
  const files = existsSync(path) ? readStored(path, journalSchema)?.files : [];
  if (files) return files;
  throw new UserError(
    `${path} is damaged, or comes from another version. Look over \`git diff\` for edits that an earlier apply did not verify, then delete that file.`,
  );
}

/** Emptying the journal takes no free space. */
export function writeJournal(stateDir: string, files: readonly JournalEntry[]): void {
  if (files.length === 0) rmSync(join(stateDir, JOURNAL_FILE), { force: true });
  else writeAtomically(statePath(stateDir, JOURNAL_FILE), JSON.stringify({ version: 1, files }));
}

export function readVerified(stateDir: string): VerifiedFile[] {
  return readStored(join(stateDir, VERIFIED_FILE), verifiedSchema)?.files ?? [];
}

export function writeVerified(stateDir: string, files: readonly VerifiedFile[]): void {
  writeAtomically(statePath(stateDir, VERIFIED_FILE), JSON.stringify({ version: 1, files }));
}

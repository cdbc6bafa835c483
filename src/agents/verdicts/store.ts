import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { ProjectPath, TestId } from "../../domain/ids.ts";
import { contentHash } from "../../system/hash.ts";
import { readStored } from "../../system/read-stored.ts";
import { statePath, writeAtomically } from "../../system/storage.ts";
import { type Verdict, verdictSchema } from "./verdict.ts";

/** Enough to switch between branches or models and back without paying again. */
const VERSIONS_PER_TEST = 4;

const storedVerdictSchema = z.object({
  verdict: verdictSchema,
  model: z.string(),
  /** A hash of the system prompt: new instructions call for new verdicts. */
  rubric: z.string(),
  savedAt: z.number(),
});
const batchSchema = z.object({ version: z.literal(1), verdicts: z.array(storedVerdictSchema) });

export type StoredVerdict = z.infer<typeof storedVerdictSchema>;
type Judge = Pick<StoredVerdict, "model" | "rubric">;

/** Newest first. */
export function loadVerdicts(stateDir: string, path: ProjectPath): StoredVerdict[] {
  return readBatches(batchesOf(stateDir, path));
}

/**
 * Writes a new batch that holds the old verdicts too, then removes only the batches that it read.
 * So two runs at once lose nothing, with no lock.
 */
export function saveVerdicts(
  stateDir: string,
  path: ProjectPath,
  verdicts: readonly Verdict[],
  judge: Judge,
): void {
  const batches = batchesOf(stateDir, path);
  const fresh = verdicts.map((verdict) => ({ verdict, ...judge, savedAt: Date.now() }));
  const versions = new Map<TestId, Set<string>>();
  const kept = [...fresh, ...readBatches(batches)].filter(({ verdict, model, rubric }) => {
    const seen = versions.get(verdict.test) ?? new Set();
    const version = [verdict.testHash, verdict.contextHash, model, rubric].join();
    if (seen.has(version) || seen.size >= VERSIONS_PER_TEST) return false;
    return versions.set(verdict.test, seen.add(version));
  });
  writeAtomically(
    statePath(stateDir, "verdicts", contentHash(path), `${randomUUID()}.json`),
    JSON.stringify({ version: 1, verdicts: kept }),
  );
  for (const batch of batches) rmSync(batch, { force: true });
}

function batchesOf(stateDir: string, path: ProjectPath): string[] {
  const folder = join(stateDir, "verdicts", contentHash(path));
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
}

function readBatches(batches: readonly string[]): StoredVerdict[] {
  return batches
    .flatMap((batch) => readStored(batch, batchSchema)?.verdicts ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

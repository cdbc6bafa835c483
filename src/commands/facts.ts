import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { z } from "zod";
import type { Project } from "../config/project.ts";
import { pathOf } from "../domain/ids.ts";
import { type Measurements, measurementsSchema } from "../domain/measurements.ts";
import type { SourceTree } from "../domain/source.ts";
import { contentHash } from "../system/hash.ts";
import { statePath, writeAtomically } from "../system/storage.ts";

/** It becomes a path, so it may hold nothing but what the store itself writes. */
const VERDICT_FILE = /^[0-9a-f]+\/[0-9a-f-]+\.json$/;

/** What a job that runs repository code tells the job that holds the key. */
export const factsSchema = z.object({
  version: z.literal(1),
  measurements: measurementsSchema.optional(),
  /** Of each test file as it was measured. */
  fileHashes: z.record(z.string(), z.string()),
  /** The stored verdicts' files. The job with the key may not unpack a cache entry itself. */
  verdicts: z.record(z.string().regex(VERDICT_FILE), z.string()),
});

export type Facts = z.infer<typeof factsSchema>;

export function verdictsFolder({ stateDir }: Project): string {
  return statePath(stateDir, "verdicts");
}

export function factsOf(project: Project, tree: SourceTree, measurements?: Measurements): Facts {
  const folder = verdictsFolder(project);
  const names = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  const verdicts = names
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => VERDICT_FILE.test(name))
    .map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  const paths = new Set(measurements?.tests.map(({ id }) => pathOf(id)));
  return {
    version: 1,
    measurements,
    fileHashes: Object.fromEntries([...paths].map((path) => [path, hashOf(tree, path)])),
    verdicts: Object.fromEntries(verdicts),
  };
}

export function restoreVerdicts(project: Project, { verdicts }: Facts): void {
  for (const [name, text] of Object.entries(verdicts)) {
    writeAtomically(join(verdictsFolder(project), name), text);
  }
}

/**
 * Tests run on a pull request's merge commit, but are reviewed at its head. Where the base branch
 * changed a test file too, what was measured is about other lines, or other tests.
 */
export function measurementsFor(tree: SourceTree, facts: Facts): Measurements | undefined {
  const { measurements, fileHashes } = facts;
  if (!measurements) return undefined;
  const same = new Set(
    Object.keys(fileHashes).filter((path) => fileHashes[path] === hashOf(tree, path)),
  );
  const holds = (id: string) => same.has(pathOf(id));
  return {
    ...measurements,
    tests: measurements.tests.filter(({ id }) => holds(id)),
    mutants: measurements.mutants.map((mutant) => ({
      ...mutant,
      killedBy: mutant.killedBy.filter(holds),
      exhausted: mutant.exhausted && mutant.killedBy.every(holds),
    })),
  };
}

/** A checkout may have converted line ends. */
function hashOf(tree: SourceTree, path: string): string {
  return contentHash(tree.read(path)?.text.replaceAll("\r\n", "\n") ?? "");
}

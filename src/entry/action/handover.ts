import { existsSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { z } from "zod";
import { messageOf, UserError } from "../../domain/errors.ts";
import { LIMITS } from "../../domain/limits.ts";
import { writeAtomically } from "../../system/storage.ts";
import { redact } from "./log.ts";
import type { Step } from "./step.ts";

/** Leaves JSON for a later job of this run. */
export async function handOver(step: Step, label: string, data: object): Promise<void> {
  const folder = sharedFolder(step);
  const path = join(folder ?? step.scratch, fileName(step, label));
  writeAtomically(path, redact(JSON.stringify(data)));
  if (!folder) await uploadFile(path);
}

/** One bare file: no archive, so whoever downloads it has nothing to unpack. */
export async function uploadFile(path: string): Promise<void> {
  const artifacts = await loadClient();
  await artifacts.uploadArtifact(basename(path), [path], dirname(path), { skipArchive: true });
}

/**
 * Reads what earlier jobs left; undefined stands for a label that has nothing. Repository code may
 * have written any of it, so it is data that must fit `schema`.
 */
export async function takeOver<T>(
  step: Step,
  labels: readonly string[],
  schema: z.ZodType<T>,
): Promise<(T | undefined)[]> {
  const names = labels.map((label) => fileName(step, label));
  const folder = sharedFolder(step);
  const paths = folder ? names.map((name) => join(folder, name)) : await download(step, names);
  return paths.map((path, index) => {
    if (path === undefined || !existsSync(path)) return undefined;
    try {
      if (statSync(path).size > LIMITS.storedBytes) throw new Error("it is too large");
      return schema.parse(JSON.parse(readFileSync(path, "utf8")));
    } catch (cause) {
      throw new UserError(
        `${names[index]} is not what this version of tests-diet writes (${messageOf(cause).slice(0, 200)}). Use one version in every job.`,
        { cause },
      );
    }
  });
}

export async function requireHandover<T>(step: Step, label: string, schema: z.ZodType<T>) {
  const [data] = await takeOver(step, [label], schema);
  if (data !== undefined) return data;
  throw new UserError(
    `No \`mode: ${label}\` job has reported. Add one to this job's \`needs\`, with the same \`root\` and \`name\`.`,
  );
}

/** A step that does every job itself hands over to itself. */
function sharedFolder({ mode, handoverFolder, workspace, scratch }: Step): string | undefined {
  if (handoverFolder) return resolve(workspace, handoverFolder);
  return mode === undefined ? scratch : undefined;
}

function fileName({ scopeKey }: Step, label: string): string {
  return `tests-diet-${scopeKey}-${label}.json`;
}

async function download(step: Step, names: readonly string[]): Promise<(string | undefined)[]> {
  const client = await loadClient();
  const { artifacts } = await client.listArtifacts({ latest: true });
  const paths = [];
  for (const name of names) {
    const artifact = artifacts.find((one) => one.name === name && one.size <= LIMITS.storedBytes);
    const path = mkdtempSync(join(step.scratch, "artifact-"));
    if (artifact) await client.downloadArtifact(artifact.id, { path, skipDecompress: true });
    paths.push(readdirSync(path).map((file) => join(path, file))[0]);
  }
  return paths;
}

async function loadClient() {
  return (await import("@actions/artifact")).default;
}

/** Artifact names are unique in a run, and the jobs of a matrix may all try the same one. */
export function isNameTaken(error: unknown): boolean {
  return messageOf(error).includes("(409)");
}

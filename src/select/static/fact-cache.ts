import { isUtf8 } from "node:buffer";
import type { Project } from "../../config/project.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { LIMITS } from "../../domain/limits.ts";
import { memoize } from "../../domain/memo.ts";
import { VERSION } from "../../domain/version.ts";
import { contentHash } from "../../system/hash.ts";
import { statePath, writeAtomically } from "../../system/storage.ts";
import { isBlob, type ProjectFiles, readBytes } from "./files.ts";
import { type Facts, scanPython, scanText } from "./scan.ts";

export type FactCache = {
  /** Undefined for a file that is too large or cannot be read. */
  factsOf(path: ProjectPath): Facts | undefined;
  save(): void;
};

const FILE = "imports.jsonl";
/** Raise the number whenever a scan could give other facts for the same text. */
const FORMAT = `imports 2, ${VERSION}`;
const PYTHON = /\.(pyx?|pxd|pxi)$/;

/** Facts are stored under git's blob ids, so an unchanged file is never opened again. */
export function openFactCache(project: Project, { blobs }: ProjectFiles): FactCache {
  const stored = load(project.stateDir);
  const used = new Map<string, Facts>();
  let hasGrown = false;

  const factsOf = memoize((path: ProjectPath) => {
    const blob = blobs.get(path);
    const key = `${blob}${PYTHON.test(path) ? ".py" : ""}`;
    let facts = stored.get(key);
    if (!facts) {
      const bytes = readBytes(project.root, path);
      facts = bytes && scan(path, bytes);
      // The file may have been edited since git listed it.
      if (!bytes || !blob || !isBlob(bytes, blob)) return facts;
      hasGrown = true;
    }
    if (facts) used.set(key, facts);
    return facts;
  });

  function save(): void {
    if (!hasGrown) return;
    const body = JSON.stringify([...used]);
    try {
      writeAtomically(statePath(project.stateDir, FILE), `${headerOf(body)}\n${body}`);
    } catch {
      // A full disk or a read-only checkout costs only the next run's speed.
    }
  }
  return { factsOf, save };
}

export function scan(path: ProjectPath, bytes: Buffer): Facts | undefined {
  const text = bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
  try {
    return PYTHON.test(path) ? scanPython(text) : scanText(text);
  } catch (error) {
    // One string with millions of quotes in it overflows the pattern matcher's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Empty if the file is missing, damaged or of another version. */
function load(stateDir: string): Map<string, Facts> {
  const [header, body = ""] =
    readBytes(stateDir, FILE, LIMITS.storedBytes)?.toString().split("\n") ?? [];
  return new Map(header === headerOf(body) ? JSON.parse(body) : []);
}

function headerOf(body: string): string {
  return JSON.stringify({ format: FORMAT, hash: contentHash(body) });
}

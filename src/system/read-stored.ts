import { readFileSync, statSync } from "node:fs";
import type { z } from "zod";
import { LIMITS } from "../domain/limits.ts";

/** Undefined if the file is missing, damaged, too large or of another version: the work is redone. */
export function readStored<T>(path: string, schema: z.ZodType<T>): T | undefined {
  try {
    if (statSync(path).size > LIMITS.storedBytes) return undefined;
    // An editor may have saved it with a BOM, which `trim` takes off.
    return schema.parse(JSON.parse(readFileSync(path, "utf8").trim()));
  } catch {
    return undefined;
  }
}

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A file that the build ships beside the bundle, such as a grammar or the pytest plugin. */
export function assetPath(...parts: string[]): string {
  return join(dirname(fileURLToPath(import.meta.url)), ...parts);
}

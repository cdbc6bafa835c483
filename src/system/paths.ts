import { relative, resolve, sep } from "node:path";

/** The way from a folder to `path`, with `/` on every system. Empty for the folder itself. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, resolve(folder, path)).replaceAll(sep, "/");
}

import { type Stats, statSync } from "node:fs";

/** `throwIfNoEntry` knows only the first. The others: a folder has become a file, or a link loops. */
const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP"];

/** Undefined if nothing is at a path that git lists. Pass `lstatSync` to stop at a link. */
export function statIfPresent(
  path: string,
  stat: (path: string) => Stats | undefined = statSync,
): Stats | undefined {
  try {
    return stat(path);
  } catch (error) {
    if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

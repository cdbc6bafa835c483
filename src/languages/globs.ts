import { Minimatch } from "minimatch";
import type { ProjectPath } from "../domain/ids.ts";

/** As in `.gitignore`, a glob with no `/` matches at any depth, and a folder covers its files. */
export function globMatcher(globs: readonly string[]): (path: ProjectPath) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/$/, "");
    const rooted = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return [rooted, `${rooted}/**`].map((one) => new Minimatch(one, { dot: true, nonegate: true }));
  });
  return (path) => patterns.some((pattern) => pattern.match(path));
}

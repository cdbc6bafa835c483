import { Minimatch } from "minimatch";
import { fnmatch } from "../config/fnmatch.ts";
import { type NodeId, type ProjectPath, pathOf, testOf, withoutPath } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";

/** A setting's name for files, classes or tests, such as `tests/smoke` or `*::test_*_golden`. */
type TestGlob = {
  /** What follows the first `::`. Empty if the glob names whole files. */
  name: string;
  coversFile(path: ProjectPath): boolean;
  covers(id: NodeId): boolean;
};

/** As in `.gitignore`, a glob with no `/` matches at any depth, and a folder covers its files. */
export function globMatcher(globs: readonly string[]): (path: ProjectPath) => boolean {
  const rooted = globs.map((glob) => {
    const bare = glob.replace(/\/$/, "");
    return bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
  });
  const patterns = rooted
    .flatMap((glob) => [glob, `${glob}/**`])
    .map((glob) => new Minimatch(glob, { dot: true, nonegate: true }));
  // A path such as `app/[id]` means itself too.
  return (path) =>
    rooted.some((glob) => `${path}/`.startsWith(`${glob}/`)) ||
    patterns.some((pattern) => pattern.match(path));
}

export function testGlob(glob: string): TestGlob {
  const files = pathOf(glob);
  const name = glob.slice(files.length + "::".length);
  const coversFile = memoize(globMatcher([files || "*"]));
  const forms = [name, `${name}::*`, `*::${name}`];
  const isNamed = (own: string) => own === name || forms.some((form) => fnmatch(own, form));
  return {
    name,
    coversFile,
    covers: (id) =>
      coversFile(pathOf(id)) && (!name || [id, testOf(id)].map(withoutPath).some(isNamed)),
  };
}

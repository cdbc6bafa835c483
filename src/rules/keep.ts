import { fnmatch } from "../config/fnmatch.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import { globMatcher } from "../languages/globs.ts";

/** `globs` name files, folders, classes or tests; `ids` are single tests. */
export function keptBy(
  globs: readonly string[],
  ids: readonly TestId[] = [],
): (test: TestId) => boolean {
  const named = new Set(ids);
  const patterns = globs.map((glob) => {
    const [file = "", ...names] = glob.split("::");
    return { coversFile: memoize(globMatcher([file || "*"])), name: names.join("::") };
  });
  return (test) => {
    const path = pathOf(test);
    const own = test.slice(path.length + "::".length);
    return (
      named.has(test) ||
      patterns.some(({ coversFile, name }) => {
        if (coversFile(path))
          return !name || [name, `${name}::*`, `*::${name}`].some((form) => fnmatch(own, form));
        // A bare pattern such as `*_smoke` may be about the test's name.
        return !name && own.split("::").some(coversFile);
      })
    );
  };
}

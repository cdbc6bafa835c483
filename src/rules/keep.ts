import { pathOf, type TestId, withoutPath } from "../domain/ids.ts";
import { testGlob } from "../languages/globs.ts";

/** `globs` name files, folders, classes or tests; `ids` are single tests. */
export function keptBy(
  globs: readonly string[],
  ids: readonly TestId[] = [],
): (test: TestId) => boolean {
  const named = new Set(ids);
  const patterns = globs.map(testGlob);
  return (test) => {
    const own = withoutPath(test);
    return (
      named.has(test) ||
      patterns.some(({ name, covers, coversFile }) => {
        if (covers(test)) return true;
        // A bare pattern such as `*_smoke` may be about the test's name.
        if (!name) return own.split("::").some(coversFile);
        // To keep one row is to keep its test.
        return coversFile(pathOf(test)) && name.startsWith(`${own}[`);
      })
    );
  };
}

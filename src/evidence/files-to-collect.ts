import { groupBy } from "../domain/collections.ts";
import { type ProjectPath, pathOf, type TestId } from "../domain/ids.ts";
import { placesOf } from "./plan.ts";
import type { Suite } from "./suite.ts";

/** Collection comes out of the time budget, and Windows takes no long command line. */
const MOST_FILES = 150;
const ROWS_PER_SECOND = 200;
/** No budget reaches more tests than this in one run. */
const TESTS_PER_SECOND = 20;
/** A line that more tests run says little about which of them is a good witness. */
const COMMON_LINE = 500;

/** The tests' own files, then those whose tests share the most of their rarer lines. */
export function filesToCollect(
  suite: Suite,
  tests: readonly TestId[],
  seconds: number,
): ProjectPath[] {
  const reached = tests.slice(0, Math.ceil(seconds * TESTS_PER_SECOND));
  const places = new Map(
    reached
      .flatMap((test) => placesOf(suite.linesOf(test)))
      .map((place) => [`${place.path}:${place.line}`, place]),
  );
  const scores = new Map<ProjectPath, number>();
  for (const { path, line } of places.values()) {
    const runners = [...suite.runnersOf(path, line).keys()];
    for (const file of new Set(runners.slice(0, COMMON_LINE).map(pathOf))) {
      scores.set(file, (scores.get(file) ?? 0) + 1 / runners.length);
    }
  }

  const testsByFile = groupBy(suite.tests.keys(), pathOf);
  const files = new Set(reached.map(pathOf));
  let rows = 0;
  for (const [file] of [...scores].sort(([, a], [, b]) => b - a)) {
    if (rows > seconds * ROWS_PER_SECOND) break;
    if (!files.has(file)) rows += (testsByFile.get(file) ?? []).flatMap(suite.passingRows).length;
    files.add(file);
  }
  const chosen = new Set([...files].slice(0, MOST_FILES));
  // In the suite's order, since imports may depend on it.
  return [...testsByFile.keys()].filter((file) => chosen.has(file));
}

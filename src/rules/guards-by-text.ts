import type { TestId } from "../domain/ids.ts";
import type { TestCase, TestFile } from "../domain/suite.ts";
import { commentsOn, headingComments } from "../languages/comments.ts";
import { type Protection, REGRESSION, saysKeep, tellsOfBug } from "./protections.ts";
import type { Suite } from "./suite.ts";

export type Guards = {
  protections: Map<TestId, Protection>;
  /** The tests that a comment keeps as they are. */
  markedToKeep: Set<TestId>;
};

/** No rule reads a test that pytest does not collect, but its name and comments still protect it. */
export function guardsByText({ files, tests }: Suite, targets: ReadonlySet<TestId>): Guards {
  const guards: Guards = { protections: new Map(), markedToKeep: new Set() };
  const collected = new Set(tests.map(({ id }) => id));
  for (const file of files) {
    for (const test of file.cases.filter(({ id }) => targets.has(id) && !collected.has(id))) {
      if (hasKeepComment(file, test)) guards.markedToKeep.add(test.id);
      if (citesBugInText(file, test))
        guards.protections.set(test.id, { reason: REGRESSION, allows: "nothing" });
    }
  }
  return guards;
}

export function hasKeepComment(file: TestFile, test: TestCase): boolean {
  return saysKeep(headingComments(file)) || saysKeep(commentsOn(file, test));
}

export function citesBugInText(file: TestFile, test: TestCase): boolean {
  // A number at the end only tells apart tests of one name.
  return tellsOfBug(`${test.id.replace(/ #\d+$/, "")}\n${commentsOn(file, test)}`);
}

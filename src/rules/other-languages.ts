import type { TestId } from "../domain/ids.ts";
import type { TestFile } from "../domain/suite.ts";
import { commentsOn, headingComments } from "../languages/comments.ts";
import { type Protection, REGRESSION, saysKeep, tellsOfBug } from "./protections.ts";

export type Guards = {
  protections: Map<TestId, Protection>;
  /** The tests that a comment keeps as they are. */
  markedToKeep: Set<TestId>;
};

/** Outside pytest no rule applies, but a test's name and comments still protect it. */
export function guardsInOtherLanguages(
  files: readonly TestFile[],
  targets: ReadonlySet<TestId>,
): Guards {
  const guards: Guards = { protections: new Map(), markedToKeep: new Set() };
  for (const file of files.filter(({ language }) => language !== "python")) {
    const keepsAll = saysKeep(headingComments(file));
    for (const test of file.cases.filter(({ id }) => targets.has(id))) {
      const comments = commentsOn(file, test);
      // A number at the end only tells apart tests of one name.
      const name = test.id.replace(/ #\d+$/, "");
      if (keepsAll || saysKeep(comments)) guards.markedToKeep.add(test.id);
      if (tellsOfBug(`${name}\n${comments}`))
        guards.protections.set(test.id, { reason: REGRESSION, allows: "nothing" });
    }
  }
  return guards;
}

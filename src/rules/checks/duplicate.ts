import { groupBy } from "../../domain/collections.ts";
import { memoize } from "../../domain/memo.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { isComparable } from "../facts/comparable.ts";
import { leavesTraces, sharesState } from "../facts/state.ts";
import { bodyKey, frameOf } from "../facts/steps.ts";
import { neglectedSubject } from "../facts/subjects.ts";
import type { Rule } from "../rule.ts";
import { nameFor, type PythonTest } from "../suite.ts";

/** Tests that run the same code under the same bindings, fixtures and marks. One of them stays. */
export const duplicate: Rule = function* (audit) {
  const stretchOf = stretches(audit.tests);
  const candidates = audit.tests.filter((test) => audit.stays(test) && isComparable(test));
  for (const twins of groupBy(candidates, (test) => frameOf(test) + bodyKey(test)).values()) {
    if (twins.length === 1 || twins.some(sharesState)) continue;
    const aptlyNamed = twins.filter((test) => !neglectedSubject(test));
    const coveredBy =
      aptlyNamed.find((test) => !audit.mayDelete(test)) ?? aptlyNamed[0] ?? twins[0];
    for (const test of twins) {
      const subject = aptlyNamed.length > 0 && neglectedSubject(test);
      if (subject) {
        const reason = `Is named after \`${subject}\` but never uses it: it is a copy of ${nameFor(test, coveredBy)}.`;
        yield { action: "rewrite", test, category: "unfinished-copy", reason };
        continue;
      }
      if (test.module === coveredBy.module && stretchOf(test) !== stretchOf(coveredBy)) continue;
      const reason = `Runs the same checks as ${nameFor(test, coveredBy)}, under the same fixtures and bindings.`;
      yield { action: "delete", test, coveredBy, category: "duplicate", reason };
    }
  }
};

/**
 * Numbers the stretches of a file between the tests that leave traces. A twin in a later stretch
 * runs in another world than the first, and may be there to check that it was put back.
 */
function stretches(tests: readonly PythonTest[]): (test: PythonTest) => number | undefined {
  const byModule = groupBy(tests, ({ module }) => module);
  const numbered = memoize((module: Module) => {
    let stretch = 0;
    return new Map(
      byModule.get(module)?.map((test) => [test, leavesTraces(test) ? ++stretch : stretch]),
    );
  });
  return (test) => numbered(test.module).get(test);
}

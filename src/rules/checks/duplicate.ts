import { groupBy } from "../../domain/collections.ts";
import { isComparable } from "../facts/comparable.ts";
import { sharesState } from "../facts/state.ts";
import { bodyKey, frameOf } from "../facts/steps.ts";
import { neglectedSubject } from "../facts/subjects.ts";
import type { Rule } from "../rule.ts";
import { nameFor } from "../suite.ts";

/** Tests that run the same code under the same bindings, fixtures and marks. One of them stays. */
export const duplicate: Rule = function* (audit) {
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
      const reason = `Runs the same checks as ${nameFor(test, coveredBy)}, under the same fixtures and bindings.`;
      yield { action: "delete", test, coveredBy, category: "duplicate", reason };
    }
  }
};

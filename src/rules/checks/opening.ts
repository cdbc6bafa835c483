import { blockOf } from "../../languages/python/codebase/definitions.ts";
import { descendants, expressionOf } from "../../languages/python/codebase/syntax.ts";
import { contentHash } from "../../system/hash.ts";
import { holdsCheck } from "../facts/assertions.ts";
import { isComparable } from "../facts/comparable.ts";
import { fixturesOf } from "../facts/fixtures.ts";
import { supportOf } from "../facts/setting.ts";
import { skipsConditionally } from "../facts/skips.ts";
import { sharesState } from "../facts/state.ts";
import { frameOf, readSteps } from "../facts/steps.ts";
import type { Code } from "../facts/uses.ts";
import type { Rule } from "../rule.ts";
import { nameFor, type PythonTest } from "../suite.ts";

/** A test whose whole body is how a longer test begins. */
export const opening: Rule = function* (audit) {
  const candidates = audit.tests.filter((test) => audit.stays(test) && isComparable(test));
  const prefixes = new Map(candidates.map((test) => [test, prefixKeys(test)]));
  const longest = new Map<string, PythonTest>();
  for (const [test, keys] of prefixes) {
    for (const key of keys.slice(0, -1)) {
      if (test.steps.length > (longest.get(key)?.steps.length ?? 0)) longest.set(key, test);
    }
  }

  for (const [test, keys] of prefixes) {
    const coveredBy = longest.get(keys.at(-1) ?? "");
    if (
      !coveredBy ||
      sharesState(test) ||
      skipsConditionally(coveredBy) ||
      isTornDownOtherwise(test)
    )
      continue;
    const reason = `${nameFor(test, coveredBy)} begins with the same steps and checks, and then goes on.`;
    yield { action: "delete", test, coveredBy, category: "repeats-opening", reason };
  }
};

/** For each statement, a key of the test up to and including it. */
function prefixKeys(test: PythonTest): string[] {
  let key = frameOf(test);
  return readSteps(test, test.steps).map((step) => {
    key = contentHash(key + step);
    return key;
  });
}

/** A teardown finds another state after the shorter test, and may check it or fail on it. */
function isTornDownOtherwise(test: PythonTest): boolean {
  const requested = new Set<Code>(fixturesOf(test).requested.map(({ definition }) => definition));
  return supportOf(test).some((code) => {
    if ("name" in code && /tear_?down/i.test(code.name)) return true;
    return resumes(code) && (requested.has(code) || holdsCheck(code));
  });
}

/** Whether some of a fixture's or set-up's code runs after the test. */
function resumes({ node }: Code): boolean {
  const last = expressionOf(blockOf(node).children.at(-1));
  return descendants(node).some(
    (each) =>
      (each.type === "yield" && each !== last) || /^add(finalizer|Cleanup)$/.test(each.text),
  );
}

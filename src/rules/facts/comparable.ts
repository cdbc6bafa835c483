import { memoizeWeakly } from "../../domain/memo.ts";
import { docstringOf } from "../../languages/python/codebase/definitions.ts";
import { outsideName } from "../../languages/python/codebase/names.ts";
import type { PythonTest } from "../suite.ts";
import { decoratorMarks, marksNamed } from "./marks.ts";
import { dependsOnItsName } from "./own-name.ts";
import { permanentSkip } from "./skips.ts";

const PATCH = /(^|\.)(patch(\.\w+)?|freeze_time|staticmethod)$/;

/** Whether the test's code and setting alone say what it does, so that it can stand in for another. */
export const isComparable = memoizeWeakly(
  (test: PythonTest): boolean =>
    test.sites.length === 1 &&
    !test.case.collectedAs &&
    !test.definition.conditional &&
    test.steps.length > 0 &&
    !holdsDoctest(test) &&
    !permanentSkip(test) &&
    marksNamed(test, "xfail").length === 0 &&
    !dependsOnItsName(test) &&
    // Any other decorator may register the function, or look things up by its name.
    decoratorMarks(test.definition).every(
      ({ name, node, scope }) => name !== undefined || PATCH.test(outsideName(scope, node)),
    ),
);

/** With `--doctest-modules`, the docstring is a test of its own. */
export function holdsDoctest({ definition }: PythonTest): boolean {
  return docstringOf(definition.node)?.includes(">>>") ?? false;
}

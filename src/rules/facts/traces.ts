import { groupBy } from "../../domain/collections.ts";
import { memoize } from "../../domain/memo.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import type { PythonTest } from "../suite.ts";
import { leavesTraces } from "./state.ts";

/**
 * Whether two tests start after the same traces of other tests in their files. One that follows a
 * change to the process may be there to check that it was put back.
 */
export function startAlike(
  tests: readonly PythonTest[],
): (one: PythonTest, other: PythonTest) => boolean {
  const byModule = groupBy(tests, ({ module }) => module);
  const lastTraces = memoize((module: Module) => {
    const before = new Map<PythonTest, PythonTest | undefined>();
    let last: PythonTest | undefined;
    for (const test of byModule.get(module) ?? []) {
      before.set(test, last);
      if (leavesTraces(test)) last = test;
    }
    return before;
  });
  return (one, other) => lastTraces(one.module).get(one) === lastTraces(other.module).get(other);
}

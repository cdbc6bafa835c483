import type { TestId } from "../domain/ids.ts";
import type { MeasuredTest, Measurements } from "../domain/measurements.ts";
import type { PythonTest } from "./suite.ts";

/** What running the tests showed. It can speak against a proof, but is never needed for one. */
export type Observations = {
  /** Undefined if the test was not run. */
  measured(test: PythonTest): MeasuredTest | undefined;
  ranProjectCode(test: PythonTest): boolean;
  /** Whether `cover` was seen to fall short of `test`: it did not pass, or it ran fewer lines. */
  fallsShort(cover: PythonTest, test: PythonTest): boolean;
};

export function observe(
  measurements: Measurements | undefined,
  targets: ReadonlySet<TestId>,
): Observations {
  const byId = new Map(measurements?.tests.map((test) => [test.id, test]));
  const measured = (test: PythonTest) => (test.case.collectedAs ? undefined : byId.get(test.id));
  const projectLines = (test: PythonTest) =>
    Object.entries(measured(test)?.lines ?? {})
      .filter(([path]) => !test.module.codebase.isTestCode(path))
      .flatMap(([path, lines]) => lines.map((line) => `${line} ${path}`));
  return {
    measured,
    ranProjectCode: (test) => projectLines(test).length > 0,
    fallsShort(cover, test) {
      if (!measured(test)) return false;
      // One that was asked about and did not run is deselected.
      if (!measured(cover)) return targets.has(cover.id);
      const covered = new Set(projectLines(cover));
      return (
        measured(cover)?.outcome !== "passed" ||
        projectLines(test).some((line) => !covered.has(line))
      );
    },
  };
}

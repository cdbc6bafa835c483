import type { NodeId, ProjectPath } from "./ids.ts";

export type CoveringTest = {
  id: NodeId;
  outcome: "passed" | "failed" | "skipped";
  seconds: number;
  /** Started a child process or read a project file, so its lines are not all that it checks. */
  reachesOutside: boolean;
};

/**
 * Which tests run which statements inside functions, in the working tree as it stands. A statement
 * is named by its first line. A test's wider-scoped fixtures count as the test; imports do not.
 */
export type SuiteCoverage = {
  /** In the suite's order. */
  tests: readonly CoveringTest[];
  /** Test files are included. Lines ascend. */
  linesRunBy(test: NodeId): ReadonlyMap<ProjectPath, readonly number[]>;
  /** `line` may be any line of the statement. */
  testsRunning(path: ProjectPath, line: number): readonly NodeId[];
};

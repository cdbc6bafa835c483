import type { Project } from "../config/project.ts";
import type { TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";

export type MeasureOptions = {
  /** For a test that an agent calls a duplicate, the test that is said to cover it. */
  claims?: ReadonlyMap<TestId, TestId>;
  /** Replaces the `evidenceSeconds` setting. With 0, only outcomes and lines are measured. */
  seconds?: number;
  signal?: AbortSignal;
};

/** `tests` are ids as pytest collects them, the most important first. */
export async function measureTests(
  _project: Project,
  _tests: readonly TestId[],
  _options: MeasureOptions = {},
): Promise<Measurements> {
  return { version: 1, tests: [], mutants: [], testCode: [], problem: "mutants are not built yet" };
}

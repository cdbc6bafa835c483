import type { Project } from "../config/project.ts";
import type { TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import { summarise } from "../evidence/summarise.ts";
import { learn, type SessionOptions } from "./measure-session.ts";

export type MeasureOptions = SessionOptions & {
  /** For a test that an agent calls a duplicate, the test that is said to cover it. */
  claims?: ReadonlyMap<TestId, TestId>;
  /** Replaces the `evidenceSeconds` setting. With 0, only outcomes and lines are measured. */
  seconds?: number;
};

/** `tests` are ids as pytest collects them, the most important first. */
export async function measureTests(
  project: Project,
  tests: readonly TestId[],
  options: MeasureOptions = {},
): Promise<Measurements> {
  const { claims, seconds = project.settings.evidenceSeconds } = options;
  const knowledge = await learn(project, { tests, seconds, claims, findsWitnesses: true }, options);
  return { ...summarise(knowledge, tests), problem: knowledge.problem };
}

import type { Project } from "../config/project.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import { type KillCheck, type Swap, startComparison } from "../evidence/compare-kills.ts";
import { learn } from "./measure-session.ts";
import { LANES, withTrials } from "./trials.ts";

/** Call it after the edits. Ids are as pytest collects them; there is one answer for each swap. */
type CheckKills = (swaps: readonly Swap[]) => Promise<KillCheck[]>;

/** The new tests need only the mutants that were killed, and must not fail for lack of time. */
const RECHECK_FACTOR = 3;

/** Call it before the edits, with every test that a merge or rewrite will replace. */
export async function recordKills(
  project: Project,
  originals: readonly TestId[],
  { signal }: { signal?: AbortSignal } = {},
): Promise<CheckKills> {
  const seconds = project.settings.evidenceSeconds;
  if (seconds === 0) {
    return async (swaps) =>
      swaps.map(() => ({ checked: 0, lost: [], problem: "mutants are turned off" }));
  }
  const goal = { tests: originals, seconds, findsWitnesses: false };
  const before = await learn(project, goal, { signal });

  return async (swaps) => {
    const comparison = startComparison(before, swaps);
    const files = () => [...new Set(swaps.flatMap((swap) => swap.replacements.map(pathOf)))];
    const options = { files, seconds: seconds * RECHECK_FACTOR, signal };
    const problem = await withTrials(project, options, (server) => comparison.run(server, LANES));
    return comparison.results(problem);
  };
}

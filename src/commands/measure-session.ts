import type { Project } from "../config/project.ts";
import { isSuiteFile, readPytestConfig } from "../config/pytest-config.ts";
import { pathOf } from "../domain/ids.ts";
import { type Goal, runCampaign } from "../evidence/campaign.ts";
import { contentKeys } from "../evidence/content-keys.ts";
import { filesToCollect } from "../evidence/files-to-collect.ts";
import { createPlanner } from "../evidence/plan.ts";
import { openSources } from "../evidence/sources.ts";
import { indexSuite } from "../evidence/suite.ts";
import type { Knowledge } from "../evidence/summarise.ts";
import { loadLedger, saveLedger } from "../evidence/trials/cache.ts";
import { emptyLedger } from "../evidence/trials/ledger.ts";
import { createReferee } from "../evidence/trials/referee.ts";
import { loadParser } from "../languages/parser.ts";
import { pytestForPeople } from "../pytest/command.ts";
import { statePath } from "../system/storage.ts";
import { workingTree } from "../system/trees.ts";
import { type CoverageOptions, currentCoverage } from "./coverage.ts";
import { LANES, withTrials } from "./trials.ts";

export type SessionOptions = Pick<CoverageOptions, "signal" | "parsed"> & { fresh?: boolean };

/** Brings the coverage up to date, then runs the trials that the goal needs and the cache lacks. */
export async function learn(
  project: Project,
  goal: Goal,
  { fresh, signal, parsed }: SessionOptions,
): Promise<Knowledge & { problem?: string }> {
  const suite = indexSuite(await currentCoverage(project, { signal, parsed }));
  const tree = workingTree(project.root);
  const config = readPytestConfig(project.readTrusted, project.prefix);
  // A module with doctests has tests too, and is code to mutate all the same.
  const withTests = new Set([...suite.tests.keys()].map(pathOf));
  const suiteFiles = new Set([...withTests].filter((path) => isSuiteFile(config, path)));
  const sources = openSources(tree, await loadParser("python"), suiteFiles);
  if (goal.seconds === 0) {
    const ledger = emptyLedger();
    const planner = createPlanner(suite, sources, ledger);
    return { suite, sources, planner, ledger, problem: "mutants are turned off" };
  }

  const cache = statePath(project.stateDir, "evidence.json");
  const keyOf = contentKeys(project, tree, suite, suiteFiles, pytestForPeople(project));
  const ledger = fresh ? emptyLedger() : loadLedger(cache, keyOf);
  const planner = createPlanner(suite, sources, ledger);
  const files = () =>
    goal.findsWitnesses
      ? filesToCollect(suite, goal.tests, goal.seconds)
      : [...new Set(goal.tests.filter((test) => suite.tests.has(test)).map(pathOf))];
  try {
    const problem = await withTrials(
      project,
      { files, seconds: goal.seconds, signal },
      (server) => {
        const referee = createReferee(server, ledger, suite.secondsOf);
        return runCampaign({ suite, planner, ledger, referee, lanes: LANES, server }, goal);
      },
    );
    return { suite, sources, planner, ledger, problem };
  } finally {
    saveLedger(cache, ledger, keyOf);
  }
}

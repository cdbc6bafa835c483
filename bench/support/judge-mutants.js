import pMap from "p-map";
import { importSource } from "./source.js";

export const diet = await importSource(
  "commands/coverage.ts",
  "commands/measure-session.ts",
  "commands/trials.ts",
  "config/project.ts",
  "domain/ids.ts",
  "domain/lines.ts",
  "evidence/mutants/mutant.ts",
  "evidence/suite.ts",
  "evidence/trials/ledger.ts",
  "evidence/trials/referee.ts",
  "evidence/witnesses.ts",
  "languages/parser.ts",
  "languages/python/codebase/parse.ts",
  "languages/python/codebase/syntax.ts",
);

/**
 * Asks of each mutant whether any of its tests kills it, as an audit does when it looks for a
 * witness, but with no time budget. `runnersOf(mutant)` gives pairs of a test and its rows.
 */
export async function judgeMutants(project, suite, mutants, runnersOf) {
  const ledger = diet.emptyLedger();
  const files = () => [...new Set([...suite.tests.keys()].map(diet.pathOf))];
  const problem = await diet.withTrials(project, { files, seconds: Infinity }, async (server) => {
    const { secondsOf } = suite;
    const referee = diet.createReferee(server, ledger, secondsOf);
    const unlimited = { audited: new Set(), secondsPerSearch: Infinity };
    const finder = diet.createWitnessFinder({ referee, ledger, secondsOf, ...unlimited });
    const { collected } = await server();
    const runnable = ([test, rows]) => [test, rows.filter((row) => collected.has(row))];
    const search = (mutant) => finder.search(mutant, new Map(runnersOf(mutant).map(runnable)));
    await pMap(mutants, search, { concurrency: diet.LANES });
  });
  if (problem) throw new Error(problem);
  return ({ id }) => {
    const has = (...verdicts) => diet.testsWith(ledger, id, ...verdicts).length > 0;
    if (has("killed")) return "killed";
    return has("unclear", "unapplied") ? "unclear" : "survived";
  };
}

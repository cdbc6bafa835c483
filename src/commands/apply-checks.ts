import type { Project } from "../config/project.ts";
import type { EditStep } from "../domain/edit-plan.ts";
import { UserError } from "../domain/errors.ts";
import { type ProjectPath, pathOf } from "../domain/ids.ts";
import type { PytestRun, RunScope } from "../domain/test-run.ts";
import { keepsEveryCheck } from "../edit/admit.ts";
import { type Damage, findDamage, ranToItsEnd, whyUnverifiable } from "../edit/compare-runs.ts";
import { faultText } from "../evidence/facts.ts";
import { runPytest } from "../pytest/run.ts";
import { decide } from "./affected.ts";
import { recordKills } from "./kills.ts";

type Checks = {
  /** Why a step cannot be verified, as the rest of a sentence about its test. */
  objection(step: EditStep): string | undefined;
  /** With the edits of both lists in the working tree. Those in `accepted` passed before. */
  damage(accepted: readonly EditStep[], batch: readonly EditStep[]): Promise<Damage[]>;
  /** Steps whose new code ran, but could not be compared on mutants. */
  uncompared: ReadonlyMap<EditStep, string>;
};

/** Running all of a suite this quick also shows a test that needs another file's leftovers. */
const QUICK_SUITE_SECONDS = 10;

/** Notes what the affected tests do before any edit. Edits in other languages start no pytest. */
export async function prepareChecks(
  project: Project,
  allSteps: readonly EditStep[],
  signal?: AbortSignal,
): Promise<Checks> {
  const uncompared = new Map<EditStep, string>();
  const steps = allSteps.filter(isPython);
  if (steps.length === 0) return { objection: () => undefined, damage: async () => [], uncompared };

  const scope = await affectedBy(project, steps);
  const run = async (): Promise<PytestRun> => {
    // Python would take two versions of one size, written within a second, for the same.
    const addons = { env: { PYTHONDONTWRITEBYTECODE: "1" } };
    const result = await runPytest(project, { scope, args: ["--maxfail=0"], addons, signal });
    signal?.throwIfAborted();
    return result;
  };
  const before = await run();
  if (!ranToItsEnd(before)) {
    throw new UserError(
      `Nothing was edited, because the tests must run for an edit to be verified. ${before.problem}`,
      { incomplete: true },
    );
  }
  const replaced = steps.filter(hasNewCode).flatMap(({ originals }) => originals);
  const checkKills = replaced.length > 0 && (await recordKills(project, replaced, { signal }));

  const lostKills = async (swaps: readonly EditStep[]): Promise<Damage[]> => {
    const checks = checkKills && swaps.length > 0 ? await checkKills(swaps) : [];
    signal?.throwIfAborted();
    return checks.flatMap(({ checked, lost: [fault], problem }, index) => {
      const step = swaps[index] as EditStep;
      if (fault)
        return [{ step, reason: `the new code lets a fault through: ${faultText(fault)}` }];
      if ((problem || checked === 0) && !keepsEveryCheck(step.findings[0]))
        uncompared.set(step, problem ?? "the old code was not seen to kill any");
      return [];
    });
  };

  return {
    objection: (step) => (isPython(step) ? whyUnverifiable(step, before) : undefined),
    async damage(accepted, batch) {
      if (!batch.some(isPython)) return [];
      const damage = findDamage([...accepted, ...batch].filter(isPython), before, await run());
      return damage.length > 0 ? damage : lostKills(batch.filter(hasNewCode));
    },
    uncompared,
  };
}

async function affectedBy(project: Project, steps: readonly EditStep[]): Promise<RunScope> {
  const changed = [...new Set(steps.flatMap(({ findings }) => findings.map(({ path }) => path)))];
  const { selection, suite } = await decide(project, { changed });
  if (selection.kind === "all" || (suite && suite.seconds <= QUICK_SUITE_SECONDS)) return {};
  const paths = new Set<ProjectPath>([
    ...(selection.kind === "some" ? selection.files.map(({ path }) => path) : []),
    ...steps.flatMap(({ originals, guards }) => [...originals, ...guards.flat()]).map(pathOf),
  ]);
  return { files: [...paths].map((path) => ({ path, spared: [] })), unlisted: "none" };
}

function isPython({ findings }: EditStep): boolean {
  return findings[0].language === "python";
}

function hasNewCode({ replacements }: EditStep): boolean {
  return replacements.length > 0;
}

import { verdictsFolder } from "../../../commands/facts.ts";
import { auditTargets, gatherFacts } from "../../../commands/gather-facts.ts";
import { restoreNewest } from "../cache.ts";
import {
  type Checkout,
  mapFile,
  mapSeries,
  openCheckout,
  usePytestArgsEverywhere,
} from "../checkout.ts";
import { handOver, isNameTaken } from "../handover.ts";
import { annotate, say } from "../log.ts";
import { pullOf, type Step } from "../step.ts";

export async function run(step: Step): Promise<void> {
  const { project, base } = await openCheckout(step);
  await restoreNewest(step, await mapSeries(step, project), mapFile(project));
  await handOverFacts(step, { project, base: pullOf(step) && base }, true);
}

/** Leaves what the job with the key cannot get for itself: measurements and stored verdicts. */
export async function handOverFacts(step: Step, { project, base }: Checkout, measures: boolean) {
  const scope = await auditTargets(project, base);
  if (scope.targets.length === 0) return;
  await restoreNewest(step, "verdicts", verdictsFolder(project));
  usePytestArgsEverywhere(step);
  const { facts, problems } = await gatherFacts(project, scope, { measures, signal: step.signal });
  for (const problem of problems) annotate("warning", problem);
  try {
    await handOver(step, "measure", facts);
  } catch (error) {
    if (!isNameTaken(error)) throw error;
    say("Another job of this run has measured these tests for the review already.");
  }
}

import { restoreNewest } from "./cache.ts";
import { type Checkout, mapFile, mapSeries } from "./checkout.ts";
import type { Step } from "./step.ts";

/** How to select, and where in the cache the map lives. */
type TestRequest = { base?: string; all: boolean; shadow: boolean; series: string };

/** Restores the map, and settles what this event should run. */
export async function prepareRequest(
  step: Step,
  { project, base }: Checkout,
): Promise<TestRequest> {
  const series = await mapSeries(step, project);
  await restoreNewest(step, series, mapFile(project));
  // The default branch always gets the full run, which records the map and checks the selection.
  const shadow = base !== undefined && (step.shadow || step.onDefaultBranch);
  return { base, all: step.all || base === undefined, shadow, series };
}

import { existsSync } from "node:fs";
import { runTests } from "../../../commands/test.ts";
import { saveAsNewest } from "../cache.ts";
import { mapFile, openCheckout } from "../checkout.ts";
import { attempt } from "../log.ts";
import type { Step } from "../step.ts";
import { prepareRequest } from "../test-request.ts";
import { showResult } from "../test-result.ts";

export async function run(step: Step): Promise<void> {
  if (step.shard) return (await import("../shard.ts")).runShard(step);

  const checkout = await openCheckout(step);
  const { project } = checkout;
  const request = await prepareRequest(step, checkout);
  const report = await runTests(project, {
    ...request,
    args: step.pytestArgs,
    signal: step.signal,
  });
  await showResult(step, report);
  if (step.signal.aborted) return;

  // A pull request's own map would hide the default branch's from it, and grow stale.
  if (step.onDefaultBranch) await saveAsNewest(step, request.series, mapFile(project));
  if (
    step.event.eventName === "pull_request" &&
    step.evidence &&
    report.selection.kind !== "none"
  ) {
    // Without a map of the whole suite, measuring would first run all that selection just spared.
    const { basis, kind } = report.selection;
    const isMapped = basis === "map" || (kind === "all" && existsSync(mapFile(project)));
    const measures = isMapped && report.run.verdict === "passed";
    await attempt("measure the touched tests", async () =>
      (await import("./measure.ts")).handOverFacts(step, checkout, measures),
    );
  }
}

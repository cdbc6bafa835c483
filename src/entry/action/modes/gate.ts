import { join } from "node:path";
import { mergeMaps } from "../../../commands/merge-maps.ts";
import { mergeReports } from "../../../commands/merge-reports.ts";
import { DEFAULTS } from "../../../config/defaults.ts";
import type { Project } from "../../../config/project.ts";
import { writeAtomically } from "../../../system/storage.ts";
import { saveAsNewest } from "../cache.ts";
import { mapFile } from "../checkout.ts";
import { requireHandover, takeOver } from "../handover.ts";
import { attempt } from "../log.ts";
import { planSchema, shardNames, shardResultSchema } from "../shard-records.ts";
import type { Step } from "../step.ts";
import { showResult } from "../test-result.ts";

export async function run(step: Step): Promise<void> {
  const plan = await requireHandover(step, "plan", planSchema);
  const labels = shardNames(plan.count).map((_, index) => `shard-${index + 1}`);
  const results = (await takeOver(step, labels, shardResultSchema)).flatMap((one) => one ?? []);

  const project = emptyProject(step, plan.runner);
  const reports = results.map(({ report }) => report);
  const report = mergeReports(project, reports, plan.count);
  if (plan.count === 0) report.selection = { ...plan.selection, kind: "none" };
  await showResult(step, report);

  if (!step.onDefaultBranch) return;
  await attempt("merge the shards' maps", async () => {
    const files = results.flatMap(({ map }, index) => {
      const path = join(step.scratch, `shard-${index}.bin`);
      if (map) writeAtomically(path, Buffer.from(map, "base64"));
      return map ? [path] : [];
    });

    const isWhole = await mergeMaps(project, files);
    if (isWhole) await saveAsNewest(step, plan.request.series, mapFile(project));
  });
}

/** The gate has no checkout. */
function emptyProject({ scratch, scope }: Step, runner: string[]): Project {
  return {
    root: scratch,
    gitRoot: scratch,
    prefix: scope.prefix,
    stateDir: join(scratch, "state"),
    settings: { ...DEFAULTS, runner },
    readTrusted: () => undefined,
  };
}

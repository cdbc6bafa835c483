import { runTests } from "../../commands/test.ts";
import { UserError } from "../../domain/errors.ts";
import { SHARD_MAP_FILE } from "../../select/map/store.ts";
import { statePath, writeAtomically } from "../../system/storage.ts";
import { mapFile, openCheckout } from "./checkout.ts";
import { handOver, requireHandover } from "./handover.ts";
import { attempt } from "./log.ts";
import { encodeFile, planSchema, shardNames } from "./shard-records.ts";
import type { Step } from "./step.ts";
import { showResult } from "./test-result.ts";

export async function runShard(step: Step): Promise<void> {
  const { request, count, map } = await requireHandover(step, "plan", planSchema);
  const index = shardNames(count).indexOf(step.shard ?? "") + 1;
  if (index === 0) {
    throw new UserError(
      `The input \`shard\` is "${step.shard}". Give an entry of the plan's \`matrix\`.`,
    );
  }

  const { project } = await openCheckout(step, request);
  if (map) writeAtomically(mapFile(project), Buffer.from(map, "base64"));
  const { pytestArgs: args, signal } = step;
  const report = await runTests(project, { ...request, shard: { index, count }, args, signal });
  await showResult(step, report);

  const recorded = statePath(project.stateDir, SHARD_MAP_FILE);
  const result = { report, map: step.onDefaultBranch ? encodeFile(recorded) : undefined };
  await attempt("hand the results to the gate", () => handOver(step, `shard-${index}`, result));
}

import { setOutput } from "@actions/core";
import { planMatrix } from "../../../commands/shards.ts";
import { counted } from "../../../domain/figures.ts";
import { pytestForPeople } from "../../../pytest/command.ts";
import { mapFile, openCheckout } from "../checkout.ts";
import { handOver } from "../handover.ts";
import { say } from "../log.ts";
import { encodeFile, shardNames } from "../shard-records.ts";
import type { Step } from "../step.ts";
import { prepareRequest } from "../test-request.ts";

export async function run(step: Step): Promise<void> {
  const checkout = await openCheckout(step);
  const { project } = checkout;
  const request = await prepareRequest(step, checkout);
  const { count, selection } = await planMatrix(project, {
    base: request.base,
    all: request.all || request.shadow,
    args: step.pytestArgs,
    maxShards: step.maxShards,
    shardSeconds: step.shardSeconds,
  });
  const [map, runner] = [encodeFile(mapFile(project)), pytestForPeople(project)];
  await handOver(step, "plan", { version: 1, request, count, map, selection, runner });
  setOutput("shards", count);
  setOutput("matrix", shardNames(count));
  say(`Planned ${counted(count, "shard")}: ${selection.reason}.`);
}

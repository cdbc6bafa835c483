import { promisesOfOthers } from "../../../commands/promises.ts";
import { verifyAudit } from "../../../commands/verify.ts";
import { auditReportSchema } from "../../../domain/audit-report.ts";
import { counted } from "../../../domain/figures.ts";
import { isKept } from "../../../github/memory.ts";
import { readPruningHistory } from "../../../github/pruning.ts";
import { workingTree } from "../../../system/trees.ts";
import { restoreNewest } from "../cache.ts";
import { mapFile, mapSeries, openCheckout, usePytestArgsEverywhere } from "../checkout.ts";
import { handOver, requireHandover } from "../handover.ts";
import { say, summarize } from "../log.ts";
import { openSession } from "../session.ts";
import type { Step } from "../step.ts";

export async function run(step: Step): Promise<void> {
  const report = await requireHandover(step, "audit", auditReportSchema);
  const { github } = openSession(step);
  const { rejected, open } = await readPruningHistory(github, step.scope);
  const { project } = await openCheckout(step);
  const base = workingTree(project.root);
  const breach = await promisesOfOthers(github, project, { base, except: open?.number });
  await restoreNewest(step, await mapSeries(step, project), mapFile(project));

  usePytestArgsEverywhere(step);

  // With a writable cache, a model's code could leave something behind for later jobs to unpack.
  const isConfined = /^(read|none)$/.test(process.env.ACTIONS_CACHE_MODE ?? "");
  const { applied, skipped, rolledBack } = await verifyAudit(project, report, {
    isRejected: (proposal) => isKept(rejected, step.scope, proposal) || Boolean(breach(proposal)),
    maxEdits: step.maxEdits,
    mayRunModelCode: step.mode === "verify" && !step.apiKey && isConfined,
    signal: step.signal,
  });
  await handOver(step, "verify", { version: 1, findings: applied });
  for (const { reason } of [...skipped, ...rolledBack]) say(`${reason}.`);
  await summarize(`Verified the edits of ${counted(applied.length, "test")}.`);
}

import { cpSync, existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isFeatureAvailable, restoreCache, saveCache } from "@actions/cache";
import { attempt } from "./log.ts";
import type { Step } from "./step.ts";

/**
 * An entry only matches the path that it was saved from, and only a path relative to the workspace
 * is the same on every runner. So entries pass through this one, which is removed again at once.
 */
const TRANSIT = ".tests-diet-transit";

/**
 * Puts the newest entry of a series at `target`. Unpacking an entry can write anywhere, and a pull
 * request's code can save one, so only jobs that run that code anyway may call this.
 */
export async function restoreNewest(step: Step, series: string, target: string): Promise<boolean> {
  const restored = await throughTransit(step, "restore from the cache", async (transit) => {
    const key = await restoreCache([TRANSIT], uniqueKey(step, series), [prefixOf(step, series)]);
    if (!key || !existsSync(transit)) return false;
    cpSync(transit, target, {
      recursive: true,
      filter: (path) => !lstatSync(path).isSymbolicLink(),
    });
    return true;
  });
  return restored ?? false;
}

export async function saveAsNewest(step: Step, series: string, source: string): Promise<void> {
  if (!existsSync(source)) return;
  await throughTransit(step, "save to the cache", (transit) => {
    cpSync(source, transit, { recursive: true });
    return saveCache([TRANSIT], uniqueKey(step, series));
  });
}

async function throughTransit<T>(step: Step, task: string, work: (transit: string) => Promise<T>) {
  if (!isFeatureAvailable()) return undefined;
  const transit = join(step.workspace, TRANSIT);
  const clear = () => rmSync(transit, { recursive: true, force: true });
  return attempt(task, async () => {
    clear();
    return work(transit).finally(clear);
  });
}

function prefixOf({ scopeKey }: Step, series: string): string {
  return `tests-diet/${scopeKey}/${series}/`;
}

/** Entries cannot be replaced, so each attempt of each run saves its own. */
function uniqueKey(step: Step, series: string): string {
  return `${prefixOf(step, series)}${step.event.runId}-${step.event.runAttempt || 1}`;
}

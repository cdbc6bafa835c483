import { join } from "node:path";
import {
  type AuditProgress,
  auditProgressSchema,
  type GroupProgress,
} from "../domain/audit-progress.ts";
import { sumUsage } from "../domain/usage.ts";
import { readStored } from "../system/read-stored.ts";
import { isAlive } from "../system/sole-run.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import type { Group } from "./groups.ts";

const PROGRESS_FILE = "progress.json";
const PUBLISH_EVERY_MS = 200;

export function waiting({ label, assignments, tests }: Group): GroupProgress {
  return {
    label,
    paths: assignments.map(({ file }) => file.path),
    state: "waiting",
    tests,
    testsJudged: 0,
    filesJudged: 0,
    usage: sumUsage([]),
    activity: "",
  };
}

/** A run that was killed never said so, and is told by its process being gone. */
export function loadProgress(stateDir: string): AuditProgress | undefined {
  const progress = readStored(join(stateDir, PROGRESS_FILE), auditProgressSchema);
  if (progress?.state !== "running" || isAlive(progress.pid)) return progress;
  const groups = progress.groups.map((group): GroupProgress => {
    return group.state === "running" ? { ...group, state: "unfinished", activity: "" } : group;
  });
  return { ...progress, state: "unfinished", groups };
}

/** Stores and announces `progress`, which the pool changes in place, a few times a second. */
export function publishProgress(
  stateDir: string,
  progress: AuditProgress,
  listener: (progress: AuditProgress) => void,
): { soon(): void; now(): void } {
  let timer: NodeJS.Timeout | undefined;
  const now = (): void => {
    clearTimeout(timer);
    timer = undefined;
    listener(progress);
    try {
      writeAtomically(statePath(stateDir, PROGRESS_FILE), JSON.stringify(progress));
    } catch {
      // Only `status` suffers. A full disk stops the pool when a verdict cannot be stored.
    }
  };
  return {
    now,
    soon() {
      timer ??= setTimeout(now, PUBLISH_EVERY_MS);
    },
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { loadProgress } from "../agents/progress.ts";
import type { Project } from "../config/project.ts";
import type { AuditProgress } from "../domain/audit-progress.ts";

const POLL_MS = 250;

/** Where the latest audit's agents stand. Undefined if none has run here. */
export function auditStatus(project: Project): AuditProgress | undefined {
  return loadProgress(project.stateDir);
}

/** Hands over each state of a running audit, until it ends. */
export async function watchAudit(
  project: Project,
  listener: (progress: AuditProgress) => void,
  signal: AbortSignal,
): Promise<void> {
  for (let progress = auditStatus(project); progress; progress = auditStatus(project)) {
    listener(progress);
    if (progress.state !== "running") return;
    await sleep(POLL_MS, undefined, { signal });
  }
}

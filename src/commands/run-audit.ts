import type { Project } from "../config/project.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import { carriesEdit } from "../domain/edit-units.ts";
import { type AuditOptions, auditSuite } from "./audit.ts";
import { saveAudit, storedAudit } from "./audit-store.ts";
import type { Refusals } from "./report.ts";

/** Audits and stores. Of two partial audits at once, the later ends as if it had waited for the other. */
export async function runAudit(
  project: Project,
  options: AuditOptions,
): Promise<{ report: AuditReport; refusals: Refusals }> {
  const store = async (report: AuditReport) => ({
    report,
    refusals: await saveAudit(project, report, options.tree),
  });
  const first = await store(await auditSuite(project, options));
  if (options.signal?.aborted || !lostAnEdit(project, first.report)) return first;

  // The verdicts are stored by now, so no group goes to a model again.
  const again = { ...options, limit: 0, fresh: false, onEvent: undefined };
  const { findings } = await auditSuite(project, again);
  return store({ ...first.report, findings });
}

/** Storing withdraws an edit that clashes with what another audit has stored meanwhile. */
function lostAnEdit(project: Project, { scope, findings }: AuditReport): boolean {
  if (!scope) return false;
  const stored = new Set(storedAudit(project)?.findings.map(({ id }) => id));
  return findings.some((finding) => carriesEdit(finding) && !stored.has(finding.id));
}

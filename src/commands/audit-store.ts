import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { settingsSchema } from "../config/schema.ts";
import { type AuditReport, auditReportSchema } from "../domain/audit-report.ts";
import { UserError } from "../domain/errors.ts";
import type { SourceTree } from "../domain/source.ts";
import { discoverTests } from "../languages/discover.ts";
import { carryOver } from "../rules/carry-over.ts";
import { withLock } from "../system/lock.ts";
import { readStored } from "../system/read-stored.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import { type Refusals, writeReports } from "./report.ts";

const REPORT_FILE = "tests-diet.json";

/** Stores the report, joined with the stored findings outside its scope, and writes its pages. */
export async function saveAudit(
  project: Project,
  report: AuditReport,
  tree: SourceTree,
): Promise<Refusals> {
  const files = await discoverTests(tree, project.settings);
  const path = statePath(project.stateDir, REPORT_FILE);
  const joined = await withLock(path, () => {
    const next = carryOver(storedAudit(project), report, { tree, files });
    writeAtomically(path, `${JSON.stringify(next, undefined, 2)}\n`);
    return next;
  });

  return writeReports(project, joined, tree);
}

/** Throws a UserError if there is no audit that can be read. */
export function loadAudit(project: Project): AuditReport {
  const report = storedAudit(project);
  if (report) return report;
  const path = join(project.stateDir, REPORT_FILE);
  throw new UserError(
    existsSync(path)
      ? `${path} is damaged, or comes from another version. Run \`tests-diet audit\` again.`
      : "There is no audit yet. Run `tests-diet audit` first.",
  );
}

/** The project with the languages that the audit's flags added, so that its tests are found again. */
export function asAudited(project: Project, report: AuditReport): Project {
  const stored = settingsSchema.shape.extraLanguages.safeParse(report.extraLanguages).data ?? [];
  const all = [...project.settings.extraLanguages, ...stored];
  const extraLanguages = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  return { ...project, settings: { ...project.settings, extraLanguages } };
}

/** Undefined if there is none, or it cannot be read: a new audit then starts afresh. */
export function storedAudit(project: Project): AuditReport | undefined {
  return readStored(join(project.stateDir, REPORT_FILE), auditReportSchema);
}

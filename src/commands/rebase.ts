import type { Project } from "../config/project.ts";
import type { AuditedFile } from "../domain/audit-report.ts";
import { groupBy } from "../domain/collections.ts";
import { counted } from "../domain/figures.ts";
import type { SourceTree } from "../domain/source.ts";
import { discoverTests } from "../languages/discover.ts";
import { byPlace } from "../rules/carry-over.ts";
import { contextHashes } from "../rules/context-hashes.ts";
import { type Rebased, rebase } from "../rules/rebase.ts";
import { asAudited, loadAudit, saveAudit } from "./audit-store.ts";

/** Moves the stored findings to where their tests now stand, and withdraws those that no longer hold. */
export async function rebaseAudit(given: Project, tree: SourceTree): Promise<Rebased> {
  const stored = loadAudit(given);
  const project = asAudited(given, stored);
  const present = await discoverTests(tree, project.settings);
  const rebased = rebase(stored.findings, present, await contextHashes(tree, present));

  const audited = new Map(stored.files.map((file) => [file.path, file]));
  const withFindings = new Set(rebased.findings.map(({ path }) => path));
  const stale = groupBy(rebased.stale, ({ finding }) => finding.path);
  const files = present
    .filter(({ path }) => audited.has(path) || withFindings.has(path))
    .map(({ path, language, cases }): AuditedFile => {
      const file = audited.get(path) ?? { path, language, tests: cases.length };
      const count = stale.get(path)?.length;
      return count
        ? { ...file, unaudited: `${counted(count, "finding")} went stale after the audit.` }
        : file;
    });
  const notices = stored.notices.filter(({ path }) => tree.has(path));
  await saveAudit(
    project,
    { ...stored, files, notices, findings: rebased.findings.toSorted(byPlace) },
    tree,
  );
  return rebased;
}

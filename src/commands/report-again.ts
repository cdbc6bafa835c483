import type { Project } from "../config/project.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import type { Finding } from "../domain/finding.ts";
import { discoverTests } from "../languages/discover.ts";
import { workingTree } from "../system/trees.ts";
import { asAudited, loadAudit } from "./audit-store.ts";
import { type Refusals, writeReports } from "./report.ts";

/** Shows the stored audit against the files as they are now, and leaves the audit as it is. */
export async function writeReportsAgain(
  opened: Project,
): Promise<{ report: AuditReport; refusals: Refusals }> {
  const report = loadAudit(opened);
  const project = asAudited(opened, report);
  const tree = workingTree(project.root);
  const files = await discoverTests(tree, { ...project.settings, include: [], exclude: [] });
  const cases = new Map(files.flatMap((file) => file.cases).map((test) => [test.id, test]));

  const stale = new Set<Finding>();
  const findings = report.findings.map((finding) => {
    const test = cases.get(finding.test);
    if (test?.hash === finding.testHash)
      return { ...finding, startLine: test.startLine, endLine: test.endLine };
    stale.add(finding);
    return finding;
  });
  const refusals = await writeReports(project, { ...report, findings }, tree, stale);
  return { report, refusals };
}

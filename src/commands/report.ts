import { basename, join, relative } from "node:path";
import type { Project } from "../config/project.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import type { EditPlanner } from "../domain/edit-plan.ts";
import { carriesEdit, editUnits } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { SourceTree } from "../domain/source.ts";
import { takenByPlainApply } from "../edit/choose.ts";
import { diffHunks, unifiedDiff } from "../edit/diff.ts";
import { auditMarkdown } from "../report/audit-markdown.ts";
import type { PreviewedProposal, Proposal } from "../report/audit-proposals.ts";
import { auditText } from "../report/audit-text.ts";
import { auditHtml } from "../report/html/audit-html.ts";
import { byPlace } from "../rules/carry-over.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import { createEditPlanner } from "./edits.ts";

const REPORT_FILES = { html: "tests-diet.html", markdown: "tests-diet.md" };

/** Why an edit cannot be made now, by the id of each of its findings. */
export type Refusals = ReadonlyMap<string, string>;

/** The findings' lines must be those of `tree`, except for the `stale` ones. */
export async function writeReports(
  project: Project,
  report: AuditReport,
  tree: SourceTree,
  stale: ReadonlySet<Finding> = new Set(),
): Promise<Refusals> {
  let planner: EditPlanner | undefined;
  const previewed: PreviewedProposal[] = [];
  for (const proposal of proposalsOf(report)) {
    const isStale = proposal.findings.some((finding) => stale.has(finding));
    if (proposal.applied === "never") previewed.push({ ...proposal, isStale, diffs: [] });
    else {
      planner ??= await createEditPlanner(project, tree, report.findings, report.promises);
      previewed.push({ ...proposal, isStale, ...(await preview(proposal, planner, tree)) });
    }
  }

  const html = auditHtml(report, previewed, {
    name: basename(project.root),
    root: project.root,
    read: (path) => tree.read(path)?.text,
  });
  writeAtomically(statePath(project.stateDir, REPORT_FILES.html), html);
  writeAtomically(
    statePath(project.stateDir, REPORT_FILES.markdown),
    auditMarkdown(report, previewed),
  );
  return new Map(
    previewed.flatMap(({ findings, refusal }) =>
      refusal ? findings.map(({ id }) => [id, refusal] as const) : [],
    ),
  );
}

/** What a terminal shows after an audit. */
export function summariseAudit(project: Project, report: AuditReport, refusals: Refusals): string {
  const htmlPath = join(project.stateDir, REPORT_FILES.html);
  const proposals = proposalsOf(report).map((proposal) => ({
    ...proposal,
    refusal: refusals.get(proposal.findings[0].id),
  }));
  return auditText(report, proposals, relative(process.cwd(), htmlPath));
}

/** File by file, which is the order in which edits are cheapest to plan. */
function proposalsOf({ findings }: AuditReport): Proposal[] {
  return editUnits(findings.toSorted(byPlace)).map((unit) => {
    if (!unit.every(carriesEdit)) return { findings: unit, applied: "never" };
    return { findings: unit, applied: unit.every(takenByPlainApply) ? "plainly" : "on request" };
  });
}

async function preview({ findings }: Proposal, plan: EditPlanner, tree: SourceTree) {
  const { edits, skipped } = await plan(findings, { preview: true });
  const diffs = edits.map((edit) => {
    const source = tree.read(edit.path)?.text ?? "";
    return { path: edit.path, hunks: diffHunks(source, edit), patch: unifiedDiff(source, edit) };
  });
  return { diffs, refusal: skipped[0]?.reason };
}

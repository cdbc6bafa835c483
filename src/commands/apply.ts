import type { Project } from "../config/project.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import type { ApplyResult, EditPlan, EditPlanner, EditStep, Refusal } from "../domain/edit-plan.ts";
import { messageOf, UserError } from "../domain/errors.ts";
import type { FileEdit } from "../domain/file-edit.ts";
import type { Finding } from "../domain/finding.ts";
import type { SourceText, SourceTree } from "../domain/source.ts";
import { applyEdit } from "../edit/apply-edit.ts";
import { unifiedDiff } from "../edit/diff.ts";
import { type Attempt, isolateFailures } from "../edit/isolate.ts";
import { refuseWhole } from "../edit/refusals.ts";
import { type FileContent, openWorkspace, undoPending } from "../edit/workspace.ts";
import { asSoleRun } from "../system/sole-run.ts";
import { workingTree } from "../system/trees.ts";
import { prepareChecks } from "./apply-checks.ts";
import { createEditPlanner } from "./edits.ts";

type ApplyOptions = {
  dryRun?: boolean;
  /** Edit files that have uncommitted changes. */
  force?: boolean;
  /** The audit that the findings come from. What its applied findings relied on stays. */
  audit?: Pick<AuditReport, "findings" | "promises">;
  signal?: AbortSignal;
};

type Planning = { tree: SourceTree; plan: EditPlanner; wanted: EditPlan };

/** Edits the working tree, verifies the edits and undoes those that fail. If it throws, none stays. */
export async function applyFindings(
  project: Project,
  findings: readonly Finding[],
  options: ApplyOptions = {},
): Promise<ApplyResult> {
  const planAll = async (): Promise<Planning> => {
    const tree = workingTree(project.root);
    const { audit } = options;
    const plan = await createEditPlanner(project, tree, audit?.findings, audit?.promises);
    return { tree, plan, wanted: await plan(findings) };
  };
  if (options.dryRun) {
    const { tree, wanted } = await planAll();
    return {
      ...outcomeOf(project, tree, wanted),
      skipped: wanted.skipped,
      rolledBack: [],
      notes: [],
    };
  }

  return asSoleRun(project.stateDir, "apply", async () => {
    const { undone, stuck } = undoPending(project);
    const notes = [
      ...undone.map(
        (path) => `An earlier apply was cut short; its unverified edit of ${path} is undone.`,
      ),
      ...stuck,
    ];
    try {
      const result = await applyPlanned(project, await planAll(), options);
      return { ...result, notes: [...notes, ...result.notes] };
    } catch (error) {
      const untold = [...notes, ...undoOrExplain(project)];
      if (untold.length === 0) throw error;
      const incomplete = error instanceof UserError && error.incomplete;
      throw new UserError([messageOf(error), ...untold].join("\n"), { incomplete, cause: error });
    }
  });
}

function undoOrExplain(project: Project): string[] {
  try {
    return undoPending(project).stuck;
  } catch (error) {
    return [messageOf(error), "Unverified edits may remain. The next apply undoes them."];
  }
}

async function applyPlanned(
  project: Project,
  { tree, plan, wanted }: Planning,
  { force, signal }: ApplyOptions,
): Promise<ApplyResult> {
  const skipped: Refusal[] = [...wanted.skipped];
  const sift = (steps: readonly EditStep[], objection: (step: EditStep) => string | undefined) =>
    steps.filter((step) => {
      const reason = objection(step);
      if (reason) skipped.push(...refuseWhole(step.findings, reason));
      return !reason;
    });

  const workspace = openWorkspace(project);
  const clean = sift(wanted.steps, ({ findings }) =>
    !force && findings.some(({ path }) => workspace.isDirty(path))
      ? "is in a file with uncommitted changes; commit them, or use --force"
      : undefined,
  );
  const checks = await prepareChecks(project, clean, signal);

  const show = async (steps: readonly EditStep[]): Promise<EditPlan> => {
    signal?.throwIfAborted();
    const shown = await plan(steps.flatMap(({ findings }) => findings));
    workspace.show(shown.edits.map((edit) => contentOf(tree, edit)));
    return shown;
  };
  const attempt: Attempt = async (accepted, batch) => {
    const [refusal] = (await show([...accepted, ...batch])).skipped;
    return refusal ? [{ reason: refusal.reason }] : checks.damage(accepted, batch);
  };
  const { accepted, rejected } = await isolateFailures(sift(clean, checks.objection), attempt);
  const final = await show(accepted);
  workspace.keep();

  return {
    ...outcomeOf(project, tree, final),
    skipped,
    rolledBack: [...rejected].flatMap(([{ findings }, reason]) =>
      refuseWhole(findings, `was put back: ${reason}`),
    ),
    notes: accepted.flatMap((step) => {
      const why = checks.uncompared.get(step);
      return why ? [`${step.replacements[0]} passes, but was not compared on mutants: ${why}`] : [];
    }),
  };
}

function contentOf(tree: SourceTree, edit: FileEdit): FileContent {
  const { text, encoding } = tree.read(edit.path) as SourceText;
  const outcome = applyEdit(text, edit);
  if (outcome.kind !== "edited") throw new Error(`The edit of ${edit.path} is ${outcome.kind}`);
  const after = edit.removesFile ? undefined : Buffer.from(outcome.text, encoding);
  return { path: edit.path, before: Buffer.from(text, encoding), after };
}

function outcomeOf(project: Project, tree: SourceTree, { steps, edits }: EditPlan) {
  return {
    applied: steps.flatMap(({ findings }) => findings),
    edits: edits.map((edit) => {
      const { text, encoding } = tree.read(edit.path) as SourceText;
      return { ...edit, encoding, diff: unifiedDiff(text, edit, project.prefix) };
    }),
  };
}

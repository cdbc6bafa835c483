import { groupBy, sumOf } from "../domain/collections.ts";
import type { EditPlan, EditPlanner, EditStep } from "../domain/edit-plan.ts";
import { type EditUnit, editUnits } from "../domain/edit-units.ts";
import type { FileEdit } from "../domain/file-edit.ts";
import { type Finding, gradeSchema } from "../domain/finding.ts";
import { siblingId, type TestId } from "../domain/ids.ts";
import { memoizeWeakly } from "../domain/memo.ts";
import type { TestCase, TestFile } from "../domain/suite.ts";
import { contentHash } from "../system/hash.ts";
import { createGate, type Gate, type Located, type SuiteFacts } from "./admit.ts";
import { applyEdit } from "./apply-edit.ts";
import { type Claims, createClaims } from "./claims.ts";
import type { FileEditor, TestChange } from "./file-editor.ts";
import { type Objection, refusalsFor } from "./refusals.ts";

type EditorOf = (file: TestFile) => FileEditor;
type Change = TestChange & { file: TestFile; finding: Finding; unit: EditUnit };
type Admitted = EditStep & { changes: Change[] };

const hashOf = memoizeWeakly((file: TestFile) => contentHash(file.text));

export function createPlanner(suite: SuiteFacts, editorOf: EditorOf): EditPlanner {
  const gate = createGate(suite);
  const pytestCount = sumOf(
    suite.files.filter(({ language }) => language === "python"),
    ({ cases }) => cases.flatMap(collectedIds).length,
  );

  const plan = async (units: readonly EditUnit[], preview: boolean): Promise<EditPlan> => {
    const claims = createClaims();
    const steps: Admitted[] = [];
    const objections: Objection[] = [];
    let testsLeft = pytestCount;
    for (const unit of units) {
      const step = admit(unit, gate, claims, editorOf);
      if ("reason" in step) {
        objections.push(step);
        continue;
      }
      const lost =
        unit[0].language === "python" ? step.originals.length - step.replacements.length : 0;
      if (lost > 0 && lost >= testsLeft) {
        objections.push({
          finding: unit[0],
          unit,
          reason: "is the last test, and pytest fails with none",
        });
        continue;
      }
      testsLeft -= lost;
      claims.add(unit, step.replacements);
      steps.push(step);
    }

    const edits: FileEdit[] = [];
    const late: Objection[] = [];
    for (const [file, changes] of groupBy(
      steps.flatMap((step) => step.changes),
      ({ file }) => file,
    )) {
      const outcome = await editFile(editorOf(file), changes, preview);
      if (Array.isArray(outcome)) late.push(...outcome);
      else edits.push(outcome);
    }
    if (late.length === 0) return { edits, steps, skipped: objections.flatMap(refusalsFor) };

    const refused = new Map(late.map((objection) => [objection.unit, objection]));
    const rest = await plan(
      units.filter((unit) => !refused.has(unit)),
      preview,
    );
    return { ...rest, skipped: [...rest.skipped, ...[...refused.values()].flatMap(refusalsFor)] };
  };

  // Of two edits that exclude each other, the better backed one wins.
  const rank = ([{ grade }]: EditUnit) => gradeSchema.options.indexOf(grade);
  return (findings, { preview = false } = {}) =>
    plan(
      editUnits([...new Set(findings)]).sort((a, b) => rank(a) - rank(b)),
      preview,
    );
}

function admit(
  unit: EditUnit,
  gate: Gate,
  claims: Claims,
  editorOf: EditorOf,
): Admitted | Objection {
  for (const finding of unit) {
    const isRepeated = unit.find(({ test }) => test === finding.test) !== finding;
    const reason = isRepeated ? "is in its merge twice" : gate.objection(finding, unit);
    if (reason) return { finding, unit, reason };
  }

  const changes: Change[] = unit
    .map((finding) => ({ ...(gate.locate(finding) as Located), finding, unit }))
    .sort(
      (a, b) => a.file.path.localeCompare(b.file.path) || a.test.span.start - b.test.span.start,
    );
  const [first, ...others] = changes as [Change, ...Change[]];
  if (first.finding.action !== "delete") {
    first.newCode = first.finding.newCode;
    first.absorbs = others.map(({ test }) => test);
  }
  const newNames = editorOf(first.file).newNames(first);
  // A hidden test is collected nowhere, but under a new name it will be, where it stands.
  const sites = first.test.collectedAs?.length ? first.test.collectedAs : [first.test.id];
  const replacements = sites.flatMap((id) => newNames.map((name) => siblingId(id, name)));

  for (const change of changes) {
    const { finding, file } = change;
    const reason = editorOf(file).obstacle(change) ?? claims.conflict(finding, replacements);
    if (reason) return { finding, unit, reason };
  }
  return {
    findings: unit,
    changes,
    originals: changes.flatMap(({ test }) => collectedIds(test)),
    replacements,
    guards: unit
      .flatMap(({ reliesOn }) => reliesOn)
      .map((guard) => collectedIds((gate.locate(guard) as Located).test)),
  };
}

async function editFile(
  editor: FileEditor,
  changes: readonly [Change, ...Change[]],
  preview: boolean,
): Promise<FileEdit | Objection[]> {
  const [{ file }] = changes;
  const { replacements, removesFile, refused = [] } = await editor.edit(changes);
  if (refused.length > 0) {
    const reasons = new Map(refused.map(({ test, reason }) => [test, `must stay: ${reason}`]));
    return changes.flatMap((change) => {
      const reason = reasons.get(change.test.id);
      return reason ? [{ ...change, reason }] : [];
    });
  }

  const findings = changes.map(({ finding }) => finding.id);
  const edit = { path: file.path, baseHash: hashOf(file), replacements, removesFile, findings };
  if (preview || removesFile) return edit;
  const outcome = applyEdit(file.text, edit);
  if (outcome.kind === "edited" && (await editor.isSound(outcome.text, changes))) return edit;

  const culprits: Objection[] = [];
  const units = [...groupBy(changes, ({ unit }) => unit).values()];
  for (const alone of units.length > 1 ? units : []) {
    const result = await editFile(editor, alone, false);
    if (Array.isArray(result)) culprits.push(...result);
  }
  const reason = "cannot be edited without damage to its file";
  return culprits.length > 0 ? culprits : changes.map((change) => ({ ...change, reason }));
}

function collectedIds(test: TestCase): TestId[] {
  return test.collectedAs ?? [test.id];
}

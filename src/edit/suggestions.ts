import type { EditPlanner } from "../domain/edit-plan.ts";
import type { EditUnit } from "../domain/edit-units.ts";
import type { FileEdit } from "../domain/file-edit.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import { applyEdit } from "./apply-edit.ts";
import { lineChanges } from "./diff.ts";

/** `lines`, which have no line ends, take the place of `startLine` to `endLine`. */
type Suggestion = { path: ProjectPath; startLine: number; endLine: number; lines: string[] };

/**
 * The units that can be offered as suggestion blocks, earlier ones first. Each is one run of lines,
 * and all of them pasted in give what planning them together gives. So no subset empties a class,
 * orphans an import or removes what another relies on: the whole set would, too.
 */
export async function independentSuggestions(
  units: readonly EditUnit[],
  plan: EditPlanner,
  tree: SourceTree,
): Promise<Map<EditUnit, Suggestion>> {
  const suggestions = new Map<EditUnit, Suggestion>();
  const accepted: FileEdit[] = [];
  for (const unit of units) {
    const [edit, ...others] = (await plan(unit)).edits;
    const source = edit && tree.read(edit.path);
    // A block is sent as UTF-8, whatever the file's encoding.
    if (!edit || others.length > 0 || source?.encoding !== "utf8") continue;
    const suggestion = asSuggestion(source.text, edit);
    if (!suggestion) continue;
    const together = await plan([...suggestions.keys(), unit].flat());
    const separate = [...accepted, edit];
    const composes = (joint: FileEdit) => isSumOf(joint, separate, tree);
    if (together.skipped.length > 0 || !together.edits.every(composes)) continue;
    suggestions.set(unit, suggestion);
    accepted.push(edit);
  }
  return suggestions;
}

function asSuggestion(source: string, edit: FileEdit): Suggestion | undefined {
  const [change, ...others] = lineChanges(source, edit);
  if (!change || others.length > 0 || edit.removesFile) return undefined;
  return {
    path: edit.path,
    startLine: change.line,
    endLine: change.line + change.removed.length - 1,
    lines: change.added.map((line) => line.replace(/\r?\n$/, "")),
  };
}

function isSumOf(joint: FileEdit, separate: readonly FileEdit[], tree: SourceTree): boolean {
  const source = tree.read(joint.path)?.text ?? "";
  const replacements = separate.flatMap((edit) =>
    edit.path === joint.path ? edit.replacements : [],
  );
  const pasted = applyEdit(source, { ...joint, replacements });
  const planned = applyEdit(source, joint);
  return pasted.kind === "edited" && planned.kind === "edited" && pasted.text === planned.text;
}

import type { FileEdit, Replacement } from "../domain/file-edit.ts";
import { contentHash } from "../system/hash.ts";

type EditOutcome = { kind: "edited"; text: string } | { kind: "stale" | "overlapping" };

export function applyEdit(source: string, edit: FileEdit): EditOutcome {
  if (contentHash(source) !== edit.baseHash) return { kind: "stale" };

  let text = "";
  let cursor = 0;
  for (const next of inOrder(edit.replacements)) {
    if (next.start < cursor) return { kind: "overlapping" };
    text += source.slice(cursor, next.start) + next.text;
    cursor = next.end;
  }
  return { kind: "edited", text: text + source.slice(cursor) };
}

/** An insertion comes before a removal that starts at the same place. */
export function inOrder(replacements: readonly Replacement[]): Replacement[] {
  return replacements.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

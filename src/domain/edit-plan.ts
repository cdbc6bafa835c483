import type { FileEdit } from "./file-edit.ts";
import type { Finding } from "./finding.ts";

/** `reason` is a whole sentence that names the test, without a full stop. */
export type Refusal = { finding: Finding; reason: string };

/** At most one edit for each file. Every finding is either in an edit or skipped. */
export type EditPlan = { edits: FileEdit[]; skipped: Refusal[] };

/** A `preview` is only shown, so the edited files are not parsed again. */
export type EditPlanner = (
  findings: readonly Finding[],
  options?: { preview?: boolean },
) => Promise<EditPlan>;

export type ApplyResult = {
  /** In a dry run, those that would be tried. */
  applied: Finding[];
  /** What was done to each file, against its text before this run. */
  edits: (FileEdit & { diff: string })[];
  skipped: Refusal[];
  /** Made, found wanting and undone. */
  rolledBack: Refusal[];
};

import type { EditUnit } from "./edit-units.ts";
import type { FileEdit } from "./file-edit.ts";
import type { Finding } from "./finding.ts";
import type { TestId } from "./ids.ts";
import type { SourceText } from "./source.ts";

/** `reason` is a whole sentence that names the test, without a full stop. */
export type Refusal = { finding: Finding; reason: string };

/** One finding, or one merge, and what it should do to the tests that the runner collects. */
export type EditStep = {
  findings: EditUnit;
  originals: TestId[];
  replacements: TestId[];
  /** The tests that it relies on, each under all the ids that the runner gives it. */
  guards: TestId[][];
};

/** At most one edit for each file. Every finding is either in a step or skipped. */
export type EditPlan = { edits: FileEdit[]; steps: EditStep[]; skipped: Refusal[] };

/** A `preview` is only shown, so the edited files are not parsed again. */
export type EditPlanner = (
  findings: readonly Finding[],
  options?: { preview?: boolean },
) => Promise<EditPlan>;

export type ApplyResult = {
  /** In a dry run, those that would be tried. */
  applied: Finding[];
  /** What was done to each file, against its text before this run. */
  edits: (FileEdit & { diff: string; encoding: SourceText["encoding"] })[];
  skipped: Refusal[];
  /** Made, found wanting and undone. */
  rolledBack: Refusal[];
  /** What else the user should know, such as that a killed run's edits were undone. */
  notes: string[];
};

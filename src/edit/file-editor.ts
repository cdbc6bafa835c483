import type { FileEdit } from "../domain/file-edit.ts";
import type { NewCode } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import type { TestCase } from "../domain/suite.ts";

/** The test is removed, or `newCode` takes its place and that of the tests in `absorbs`. */
export type TestChange = { test: TestCase; newCode?: NewCode; absorbs?: readonly TestCase[] };

/** `refused` are obstacles that only showed with the other changes; the rest is then void. */
type FileChange = Pick<FileEdit, "replacements" | "removesFile"> & {
  refused?: { test: TestId; reason: string }[];
};

/** Edits the tests of one file. */
export type FileEditor = {
  /** What stands in the way, as the rest of a sentence that starts with the test's name. */
  obstacle(change: TestChange): string | undefined;
  /** The names of the tests in the change's new code, where the language lets them be told. */
  newNames(change: TestChange): string[];
  /** Takes only changes with no obstacle. */
  edit(changes: readonly TestChange[]): Promise<FileChange>;
  /** Whether the text that `edit` led to parses, and holds the tests that it should. */
  isSound(text: string, changes: readonly TestChange[]): Promise<boolean>;
};

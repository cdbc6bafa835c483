import { groupBy, sumOf } from "../domain/collections.ts";
import { counted } from "../domain/figures.ts";
import type { NodeId } from "../domain/ids.ts";
import type { Decision, SelectedFile } from "../domain/selection.ts";

/** The files that would run, under the reason for each. */
export function renderAffected({ selection, basis, suite }: Decision): string {
  if (selection.kind !== "some")
    return `${selection.kind === "all" ? "All" : "No"} tests would run: ${selection.reason}.`;

  const lines = [...groupBy(selection.files, ({ reason }) => reason)].flatMap(([reason, files]) => [
    `${reason}:`,
    ...files.map((file) => `  ${describeFile(file)}`),
  ]);
  const known = sumOf(selection.files, ({ tests }) => tests.length);
  const tests = suite ? `${known} of ${counted(suite.tests, "recorded test")}, in ` : "";
  const total = `${tests}${counted(selection.files.length, "file")}`;
  return [...lines, `Would run ${total}, selected by the ${basis}.`].join("\n");
}

export function renderWhy(
  test: NodeId,
  { selected, steps }: ReturnType<Decision["explain"]>,
): string {
  return [`${test} would ${selected ? "run" : "not run"}:`, ...steps].join("\n  ");
}

function describeFile({ path, tests, spared }: SelectedFile): string {
  if (spared.length === 0) return path;
  return `${path} (${tests.length} of ${counted(tests.length + spared.length, "test")})`;
}

import { type ProjectPath, pathOf } from "../domain/ids.ts";
import type { Decision } from "../domain/selection.ts";

/** Drops the selected files that the caller does not count as part of the suite. */
export function keepWithin(decision: Decision, within: (path: ProjectPath) => boolean): Decision {
  if (decision.selection.kind !== "some") return decision;
  const [first, ...rest] = decision.selection.files.filter(({ path }) => within(path));
  return {
    ...decision,
    selection: first
      ? { kind: "some", files: [first, ...rest] }
      : { kind: "none", reason: "no test in the suite's folders depends on the changed files" },
    explain: (test) =>
      within(pathOf(test))
        ? decision.explain(test)
        : { selected: false, steps: [`${pathOf(test)} is outside the suite's folders`] },
  };
}

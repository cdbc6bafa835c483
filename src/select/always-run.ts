import { type NodeId, pathOf } from "../domain/ids.ts";
import type { Decision, SelectedFile } from "../domain/selection.ts";
import { testGlob } from "../languages/globs.ts";

type SuiteFile = Pick<SelectedFile, "path" | "tests">;

const REASON = 'it matches the "alwaysRun" setting';

/**
 * Adds the files and tests that the `alwaysRun` setting names. `suite` is every test file, with
 * the tests known in it; where none is known, a pattern for a test runs its whole file.
 */
export function addAlwaysRun(
  decision: Decision,
  patterns: readonly string[],
  suite: () => Iterable<SuiteFile>,
): Decision {
  const { selection } = decision;
  if (patterns.length === 0 || selection.kind === "all") return decision;

  const globs = patterns.map(testGlob);
  const isNamed = (id: NodeId) => globs.some((glob) => glob.covers(id));
  const chosen = selection.kind === "some" ? selection.files : [];
  const files = new Map(chosen.map((file) => [file.path, file]));
  const added = new Set<string>();
  for (const { path, tests } of suite()) {
    if (!globs.some((glob) => glob.coversFile(path))) continue;
    const before = files.get(path);
    const spared = (before?.spared ?? tests.map(({ id }) => id)).filter((id) => !isNamed(id));
    const left = new Set(spared);
    const running = tests.filter(({ id }) => !left.has(id));
    files.set(path, { path, spared, tests: running, reason: before?.reason ?? REASON });
    added.add(path);
  }

  const [first, ...rest] = files.values();
  if (!first) return decision;
  return {
    ...decision,
    selection: { kind: "some", files: [first, ...rest] },
    explain: (id) =>
      added.has(pathOf(id)) && !files.get(pathOf(id))?.spared.includes(id)
        ? explainAdded(decision.explain(id))
        : decision.explain(id),
  };
}

function explainAdded(before: ReturnType<Decision["explain"]>): ReturnType<Decision["explain"]> {
  return before.selected ? before : { selected: true, steps: [REASON] };
}

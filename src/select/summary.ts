import { sumOf } from "../domain/collections.ts";
import { pathOf } from "../domain/ids.ts";
import type { Decision, Selection } from "../domain/selection.ts";
import type { PytestRun, SelectionSummary, ShadowResult } from "../domain/test-run.ts";

export function summarize({ selection, basis, suite }: Decision): SelectionSummary {
  const { kind } = selection;
  if (kind !== "some") {
    const leftOut = kind === "none" ? suite : undefined;
    return { kind, basis, suite, leftOut, reason: selection.reason };
  }
  const { files } = selection;
  const known = files.flatMap(({ tests }) => tests);
  const leftOut = suite && {
    tests: Math.max(0, suite.tests - known.length),
    seconds: Math.max(0, suite.seconds - secondsOf(known)),
  };
  return { kind, basis, suite, leftOut, reason: files[0].reason, files: files.length };
}

/** Holds a selection against a run that ignored it. */
export function shadowOf(decision: Decision, run: PytestRun): ShadowResult {
  const wouldRun = membershipOf(decision.selection);
  const left = run.results.filter(({ id }) => !wouldRun(id));
  // Under xdist, the tests' own times add up to more than the clock showed.
  const toWallTime = Math.min(1, run.seconds / (secondsOf(run.results) || 1));
  return {
    selection: summarize(decision),
    tests: run.results.length - left.length,
    secondsSaved: decision.selection.kind === "none" ? run.seconds : secondsOf(left) * toWallTime,
    missed: [
      ...run.collectionErrors.map(({ path }) => path).filter((path) => !wouldRun(path)),
      ...left.filter(({ outcome }) => outcome === "failed").map(({ id }) => id),
    ],
  };
}

function secondsOf(tests: readonly { seconds: number }[]): number {
  return sumOf(tests, ({ seconds }) => seconds);
}

/** Given a bare path, tells whether pytest would load that file, folder or conftest. */
function membershipOf(selection: Selection): (id: string) => boolean {
  if (selection.kind !== "some") return () => selection.kind === "all";
  const spared = new Map(selection.files.map((file) => [file.path, new Set(file.spared)]));
  return (id) => {
    if (id !== pathOf(id) || spared.has(id)) return spared.get(pathOf(id))?.has(id) === false;
    const folder = id.replace(/(^|\/)conftest\.py$/, "");
    return folder === "" || selection.files.some(({ path }) => path.startsWith(`${folder}/`));
  };
}

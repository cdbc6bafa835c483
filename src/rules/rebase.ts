import { groupBy } from "../domain/collections.ts";
import { editUnits } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import { findingId } from "../domain/finding-id.ts";
import type { TestId } from "../domain/ids.ts";
import type { ContextHashes, TestCase, TestFile } from "../domain/suite.ts";

export type Rebased = {
  /** The findings that still hold, at their tests' present places. */
  findings: Finding[];
  /** How many of those are on other lines, or in another file or class. */
  moved: number;
  /** Their tests need a new audit. */
  stale: { finding: Finding; reason: string }[];
  /** Their tests no longer exist. */
  gone: Finding[];
};

type Judged = Finding["reliesOn"][number];
type Place = { path: string; written: TestCase };

export function rebase(
  findings: readonly Finding[],
  files: readonly TestFile[],
  contextHashes: ContextHashes,
): Rebased {
  const places = files.flatMap(({ path, cases }) => cases.map((written) => ({ path, written })));
  const byId = groupBy(places, ({ written }) => written.id);
  const judged = new Set(
    findings.flatMap((finding) => [finding, ...finding.reliesOn].map(({ test }) => test)),
  );
  const newcomers = groupBy(
    places.filter(({ written }) => !judged.has(written.id)),
    ({ written }) => written.hash,
  );

  /** A test that is not where it was is followed only if one other place has exactly its code. */
  const placeOf = ({ test, testHash }: Judged): Place | undefined => {
    const here = byId.get(test);
    if (here) return here.find(({ written }) => written.hash === testHash) ?? here[0];
    const [elsewhere, another] = newcomers.get(testHash) ?? [];
    return another ? undefined : elsewhere;
  };
  const changeIn = (entry: Judged): string | undefined => {
    const written = placeOf(entry)?.written;
    if (!written) return `${entry.test} is gone`;
    if (written.hash !== entry.testHash) return `${entry.test} was edited`;
    const isSame =
      entry.contextHash === undefined || entry.contextHash === contextHashes.get(written.id);
    return isSame ? undefined : `a fixture, helper or mark of ${entry.test} changed`;
  };
  const follow = (test: TestId, finding: Finding) => {
    const entry = finding.reliesOn.find((each) => each.test === test);
    return (entry && placeOf(entry)?.written.id) ?? test;
  };
  const moveTo = (finding: Finding, { path, written }: Place): Finding => ({
    ...finding,
    id: written.id === finding.test ? finding.id : findingId({ ...finding, test: written.id }),
    test: written.id,
    path,
    startLine: written.startLine,
    endLine: written.endLine,
    coveredBy: finding.coveredBy && follow(finding.coveredBy, finding),
    reliesOn: finding.reliesOn.map((entry) => ({ ...entry, test: follow(entry.test, finding) })),
  });

  const result: Rebased = { findings: [], moved: 0, stale: [], gone: [] };
  for (const unit of editUnits(findings)) {
    const holders = new Set(
      unit.map((finding) => placeOf(finding)?.written.id.replace(/::[^:]*$/, "")),
    );
    const reason =
      unit
        .flatMap((finding) => [finding, ...finding.reliesOn])
        .map(changeIn)
        .find(Boolean) ??
      (holders.size > 1 ? "the tests to merge no longer stand together" : undefined);
    for (const finding of unit) {
      const place = placeOf(finding);
      if (!place) result.gone.push(finding);
      else if (reason) result.stale.push({ finding, reason });
      else {
        result.findings.push(moveTo(finding, place));
        if (place.written.id !== finding.test || place.written.startLine !== finding.startLine)
          result.moved++;
      }
    }
  }
  return result;
}

import type { AuditReport } from "../domain/audit-report.ts";
import { carriesEdit, editUnits } from "../domain/edit-units.ts";
import { pathOf, type TestId } from "../domain/ids.ts";
import { type CoverPromise, promisesInForce, promisesOf } from "../domain/promises.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { type Commitments, settle } from "./reconcile.ts";

/** The suite as it now stands. */
type Present = { tree: SourceTree; files: readonly TestFile[] };

/** What a stored audit binds a new one to. Without `scope`, the new one covers every test. */
export function commitmentsOf(
  stored: AuditReport | undefined,
  present: Present,
  scope?: readonly TestId[],
): Commitments {
  const exists = existence(present);
  const audited = new Set(scope);
  const standing = editUnits(scope && stored ? stored.findings : [])
    .filter(
      (unit) =>
        unit.every(({ test }) => exists(test)) && !unit.every(({ test }) => audited.has(test)),
    )
    .flat();

  const promises = promisesAfter(stored, present);
  return { standing, promised: new Map(promises.map(({ keep, covers }) => [keep, covers])) };
}

/** A stored finding whose test is gone counts as applied. */
function promisesAfter(stored: AuditReport | undefined, present: Present): CoverPromise[] {
  const { promises = [], findings = [] } = stored ?? {};
  return promisesInForce([...promises, ...promisesOf(findings)], existence(present));
}

/** A file that the settings leave out of the audit is taken to hold its tests still. */
function existence({ tree, files }: Present): (test: TestId) => boolean {
  const paths = new Set(files.map(({ path }) => path));
  const ids = new Set(files.flatMap(({ cases }) => cases.map(({ id }) => id)));
  return (test) => ids.has(test) || (tree.has(pathOf(test)) && !paths.has(pathOf(test)));
}

/** The report to store: the new one, with what it did not cover carried over from the stored one. */
export function carryOver(
  stored: AuditReport | undefined,
  report: AuditReport,
  present: Present,
): AuditReport {
  const { scope, ...whole } = report;
  const { standing, promised } = commitmentsOf(stored, present, scope);
  const promises = promisesAfter(stored, present);
  if (!stored || !scope) return { ...whole, promises };

  const edited = new Set(report.findings.filter(carriesEdit).map(({ test }) => test));
  const carried = editUnits(standing)
    .filter((unit) => !unit.some(({ test }) => edited.has(test)))
    .flat();
  const carriedTests = new Set(carried.map(({ test }) => test));
  const fresh = report.findings.filter(({ test }) => !carriedTests.has(test));

  const paths = new Set(report.files.map(({ path }) => path));
  const isElsewhere = ({ path }: { path: string }) => !paths.has(path) && present.tree.has(path);
  const counts = new Map(stored.files.map(({ path, tests }) => [path, tests]));
  const files = report.files.map((file) => ({
    ...file,
    tests: Math.max(file.tests, counts.get(file.path) ?? 0),
  }));
  const notices = [...stored.notices.filter(isElsewhere), ...report.notices];
  return {
    ...whole,
    model: report.model ?? stored.model,
    files: [...stored.files.filter(isElsewhere), ...files].sort(byPlace),
    // Another run may have stored its findings since this one began.
    findings: [...carried, ...settle(fresh, { standing: carried, promised })].sort(byPlace),
    notices: [...new Map(notices.map((notice) => [JSON.stringify(notice), notice])).values()],
    promises,
  };
}

export function byPlace(
  a: { path: string; startLine?: number },
  b: { path: string; startLine?: number },
): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return (a.startLine ?? 0) - (b.startLine ?? 0);
}

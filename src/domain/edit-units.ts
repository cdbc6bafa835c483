import { groupBy } from "./collections.ts";
import type { Finding } from "./finding.ts";
import type { TestId } from "./ids.ts";

/** Findings that are applied together or not at all: one, or the members of a merge. */
export type EditUnit = readonly [Finding, ...Finding[]];

export function editUnits(findings: readonly Finding[]): EditUnit[] {
  return [...groupBy(findings, (finding) => mergeGroupOf(finding) ?? finding).values()];
}

export function mergeGroupOf(finding: Finding): string | undefined {
  return finding.action === "merge" ? (finding.mergeGroup ?? undefined) : undefined;
}

/** False for a verdict of keep, and for advice that comes with no code. */
export function carriesEdit(finding: Finding): boolean {
  return finding.action === "delete" || (finding.action !== "keep" && !!finding.newCode);
}

/** Whether its new code is a model's, and has never run. */
export function isUntried({ newCode }: Finding): boolean {
  return newCode?.author === "model" && !newCode.hasRun;
}

/** The tests that a finding relies on. */
export function guardsOf({ coveredBy, reliesOn }: Finding): TestId[] {
  return [...reliesOn.map(({ test }) => test), ...(coveredBy ? [coveredBy] : [])];
}

import { groupBy } from "../domain/collections.ts";
import { UserError } from "../domain/errors.ts";
import type { Confidence, Finding } from "../domain/finding.ts";

export type Choice = {
  /** Finding ids, merge groups or test ids. They are taken whatever their grade. */
  ids?: readonly string[];
  all?: boolean;
  deletionsOnly?: boolean;
  minConfidence?: Confidence;
  /** A prefix of test files' paths. */
  only?: string;
};

/** Findings that are applied together or not at all: one, or the members of a merge. */
export type EditUnit = readonly [Finding, ...Finding[]];

const CONFIDENCE_RANK: Record<Confidence, number> = { low: 0, medium: 1, high: 2 };

/** False for a verdict of keep, and for advice that comes with no code. */
export function carriesEdit(finding: Finding): boolean {
  return finding.action === "delete" || (finding.action !== "keep" && !!finding.newCode);
}

export function takenByPlainApply(finding: Finding): boolean {
  return isBacked(finding, "medium");
}

export function editUnits(findings: readonly Finding[]): EditUnit[] {
  return [...groupBy(findings, (finding) => mergeGroupOf(finding) ?? finding).values()];
}

export function mergeGroupOf(finding: Finding): string | undefined {
  return finding.action === "merge" ? (finding.mergeGroup ?? undefined) : undefined;
}

/** A merge is chosen whole or not at all. Throws if an id names no finding. */
export function chooseFindings(findings: readonly Finding[], choice: Choice = {}): Finding[] {
  const ids = new Set(choice.ids);
  const known = new Set(findings.flatMap(namesOf));
  const unknown = [...ids].filter((id) => !known.has(id));
  if (unknown.length > 0) {
    throw new UserError(
      `No finding has the id ${unknown.join(", ")}. Take the ids from the latest audit.`,
    );
  }

  const prefix = (choice.only ?? "").replaceAll("\\", "/").replace(/^\.(\/|$)/, "");
  const passesFilters = (finding: Finding) =>
    finding.path.startsWith(prefix) &&
    isAtLeast(finding, choice.minConfidence ?? "low") &&
    (finding.action === "delete" || !choice.deletionsOnly);
  const isTaken = (finding: Finding) =>
    choice.all ? carriesEdit(finding) : isBacked(finding, choice.minConfidence ?? "medium");
  const isNamed = (finding: Finding) => namesOf(finding).some((name) => ids.has(name));

  return editUnits(findings)
    .filter((unit) => (ids.size > 0 ? unit.some(isNamed) : unit.every(isTaken)))
    .filter((unit) => unit.every(passesFilters))
    .flat();
}

function isBacked(finding: Finding, judgedFrom: Confidence): boolean {
  if (!carriesEdit(finding) || finding.grade === "lossy") return false;
  const isUntried = finding.newCode?.author === "model" && !finding.newCode.hasRun;
  const grade = isUntried ? "judged" : finding.grade;
  if (finding.protection !== undefined) return finding.action === "merge" && grade === "proven";
  return grade !== "judged" || (finding.language !== "python" && isAtLeast(finding, judgedFrom));
}

function isAtLeast(finding: Finding, confidence: Confidence): boolean {
  return CONFIDENCE_RANK[finding.confidence] >= CONFIDENCE_RANK[confidence];
}

function namesOf(finding: Finding): string[] {
  return [finding.id, finding.test, mergeGroupOf(finding) ?? finding.id];
}

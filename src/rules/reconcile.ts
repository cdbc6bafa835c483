import { carriesEdit, editUnits } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import { findingId } from "../domain/finding-id.ts";
import type { TestId } from "../domain/ids.ts";
import type { Protection } from "./protections.ts";

/** What earlier audits bind a new one to. */
export type Commitments = {
  /** Stored findings, still pending, on tests that the new audit does not cover. */
  standing: readonly Finding[];
  /** Tests that stay for good, each with the deleted test that it covers. */
  promised: ReadonlyMap<TestId, TestId>;
};

type Verdicts = {
  ofRules: readonly Finding[];
  ofAgents: readonly Finding[];
  protections: ReadonlyMap<TestId, Protection>;
  isKept(test: TestId): boolean;
};

/** One finding for each test, such that any subset of them can be applied. A rule outranks an agent. */
export function reconcile(verdicts: Verdicts, commitments: Commitments): Finding[] {
  const { ofRules, protections, isKept } = verdicts;
  const ruled = new Map(ofRules.map((finding) => [finding.test, finding]));
  const repaired = new Set<TestId>();

  const ofAgents = editUnits(verdicts.ofAgents).flatMap((unit) => {
    const [first] = unit;
    const advice = ruled.get(first.test);
    if (
      advice?.action === "rewrite" &&
      first.action === "rewrite" &&
      first.newCode &&
      advice.testHash === first.testHash
    ) {
      repaired.add(first.test);
      return [{ ...first, reason: `${advice.reason} ${first.reason}` }];
    }
    const kept = unit.find(({ test }) => isKept(test));
    const taken = unit.find(({ test }) => ruled.has(test));
    const obstacle = kept
      ? `${kept.test} is marked to keep`
      : taken && `a rule has its own finding on ${taken.test}`;
    const rest = unit.filter(({ test }) => !ruled.has(test));
    return obstacle && carriesEdit(first) ? rest.map((each) => overruled(each, obstacle)) : rest;
  });

  const guarded = ofAgents.map((finding) => {
    const protection = carriesEdit(finding) && protections.get(finding.test)?.reason;
    return protection ? { ...finding, protection } : finding;
  });
  return settle([...ofRules.filter(({ test }) => !repaired.has(test)), ...guarded], commitments);
}

/**
 * Takes the findings in order, and withdraws each that would change a test which an earlier one
 * relies on, or that relies on a test which an earlier one changes.
 */
export function settle(
  findings: readonly Finding[],
  { standing, promised }: Commitments,
): Finding[] {
  const reliedOn = new Map(promised);
  const changed = new Set<TestId>();
  const commit = (finding: Finding): void => {
    if (altersChecks(finding)) changed.add(finding.test);
    if (carriesEdit(finding))
      for (const { test } of finding.reliesOn) reliedOn.set(test, finding.test);
  };
  const obstacleTo = (finding: Finding): string | undefined => {
    if (!altersChecks(finding)) return undefined;
    const dependant = reliedOn.get(finding.test);
    if (dependant) return `the deletion of ${dependant} relies on ${finding.test}`;
    const cover = finding.reliesOn.find(({ test }) => changed.has(test) || test === finding.test);
    return cover && `it relies on ${cover.test}, which is itself to be deleted or changed`;
  };

  standing.forEach(commit);
  return editUnits(findings).flatMap((unit) => {
    const obstacle = unit.map(obstacleTo).find(Boolean);
    if (obstacle)
      return unit.flatMap((each) => (each.source === "agent" ? overruled(each, obstacle) : []));
    unit.forEach(commit);
    return unit;
  });
}

/** A rule's merge keeps every row, so the test goes on covering what it covered. */
export function altersChecks(finding: Finding): boolean {
  return carriesEdit(finding) && !(finding.action === "merge" && finding.source === "rule");
}

function overruled(finding: Finding, obstacle: string): Finding {
  const { newCode: _code, protection: _protection, ...rest } = finding;
  return {
    ...rest,
    id: findingId({ ...finding, action: "keep" }),
    action: "keep",
    category: "overruled",
    reason: `An agent proposed to ${finding.action} it, but ${obstacle}.`,
    grade: "judged",
    coveredBy: null,
    mergeGroup: null,
    reliesOn: [],
  };
}

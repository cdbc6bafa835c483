import { carriesEdit } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import { findingId } from "../domain/finding-id.ts";
import type { ProjectPath, TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import { memoize } from "../domain/memo.ts";
import { loadRules } from "./checks/index.ts";
import { findMentions } from "./facts/mentions.ts";
import { startAlike } from "./facts/traces.ts";
import { type Guards, guardsByText } from "./guards-by-text.ts";
import { observe } from "./observations.ts";
import { isMarkedToKeep, protectionOf } from "./protections.ts";
import { altersChecks, type Commitments } from "./reconcile.ts";
import type { Audit, Proposal, Rule } from "./rule.ts";
import type { PythonTest, Suite } from "./suite.ts";

type RuleOptions = {
  targets: ReadonlySet<TestId>;
  contextHashes: ReadonlyMap<TestId, string>;
  /** Tests that a setting or a person keeps as they are. */
  isKept(test: TestId): boolean;
  commitments?: Commitments;
  measurements?: Measurements;
  /** The files that may refer to a test by name. By default, all. */
  neighbours?: readonly ProjectPath[];
};

type RuleResult = Guards & { findings: Finding[] };

/** Runs no repository code. A test gets at most one finding, from the first rule that has one. */
export async function runRules(suite: Suite, options: RuleOptions): Promise<RuleResult> {
  const { targets, measurements } = options;
  const mentions = findMentions(suite, options.neighbours ?? suite.codebase.tree.paths);
  const protection = memoize((test: PythonTest) => protectionOf(test, mentions.get(test)));
  const audited = suite.tests.filter(({ id }) => targets.has(id));
  const { protections, markedToKeep } = guardsByText(suite, targets);
  for (const { id } of audited.filter(isMarkedToKeep)) markedToKeep.add(id);
  const open = new Set(
    audited.filter(
      ({ id, module }) => !module.problem && !markedToKeep.has(id) && !options.isKept(id),
    ),
  );
  const decided = new Map<PythonTest, Finding>();
  const { standing = [], promised } = options.commitments ?? {};
  const covers = standing
    .filter(carriesEdit)
    .flatMap(({ reliesOn }) => reliesOn.map(({ test }) => test));
  const reliedOn = new Set([...covers, ...(promised?.keys() ?? [])]);
  const leaving = new Set(standing.filter(altersChecks).map(({ test }) => test));

  const audit: Audit = {
    ...suite,
    ...observe(measurements, targets),
    open: () => [...open],
    isOpen: (test) => open.has(test),
    mayDelete: (test) =>
      open.has(test) && !reliedOn.has(test.id) && (protection(test)?.allows ?? "proof") === "proof",
    mayMerge: (test) => open.has(test) && protection(test)?.allows !== "nothing",
    stays: (test) => !decided.has(test) && !leaving.has(test.id) && !test.module.problem,
    startAlike: startAlike(suite.tests),
    isDeleted: (test) => decided.get(test)?.action === "delete" || leaving.has(test.id),
  };

  for (const proposal of proposalsOf(await loadRules(), audit)) {
    if (!isAllowed(proposal, audit)) continue;
    for (const [test, finding] of findingsOf(proposal, options.contextHashes)) {
      decided.set(test, finding);
      open.delete(test);
      for (const cover of finding.reliesOn) reliedOn.add(cover.test);
    }
  }

  for (const test of audited) {
    const found = protection(test);
    if (found) protections.set(test.id, found);
  }
  return {
    findings: audited.flatMap((test) => decided.get(test) ?? []),
    protections,
    markedToKeep,
  };
}

function* proposalsOf(rules: readonly Rule[], audit: Audit): Iterable<Proposal> {
  for (const rule of rules) yield* rule(audit);
}

function isAllowed(proposal: Proposal, audit: Audit): boolean {
  if (proposal.action === "rewrite") return audit.isOpen(proposal.test);
  if (proposal.action === "merge") return proposal.tests.every(audit.mayMerge);
  const { test, coveredBy } = proposal;
  if (!audit.mayDelete(test) || audit.measured(test)?.outcome === "failed") return false;
  return (
    !coveredBy ||
    (coveredBy !== test &&
      audit.stays(coveredBy) &&
      audit.startAlike(coveredBy, test) &&
      !audit.fallsShort(coveredBy, test))
  );
}

function findingsOf(
  proposal: Proposal,
  contextHashes: ReadonlyMap<TestId, string>,
): [PythonTest, Finding][] {
  const { action, category, reason } = proposal;
  const tests = action === "merge" ? proposal.tests : [proposal.test];
  const cover = action === "delete" ? proposal.coveredBy : undefined;
  const keyOf = (test: PythonTest) => ({
    test: test.id,
    testHash: test.case.hash,
    contextHash: contextHashes.get(test.id),
  });
  // Another set of members is another edit, so it must not pass for this one.
  const members = tests.map((test) => test.case.hash).join();
  const mergeGroup =
    action === "merge"
      ? findingId({ test: tests[0]?.id ?? "", testHash: `${members}.`, action })
      : null;
  return tests.map((test) => [
    test,
    {
      id: findingId({ ...keyOf(test), action }),
      ...keyOf(test),
      path: test.module.path,
      language: "python",
      startLine: test.case.startLine,
      endLine: test.case.endLine,
      action,
      category,
      reason,
      confidence: "high",
      grade: "proven",
      source: "rule",
      coveredBy: cover?.id ?? null,
      mergeGroup,
      reliesOn: cover ? [keyOf(cover)] : [],
      ...(action === "merge" && { newCode: proposal.newCode }),
    },
  ]);
}

import type { Finding } from "../../domain/finding.ts";
import type { TestId } from "../../domain/ids.ts";
import type { TestFile } from "../../domain/suite.ts";
import type { TestVersion, Verdict } from "./verdict.ts";

/** The verdicts that stand, shared by all agents, so that none removes what another relies on. */
export type Ledger = {
  verdicts: ReadonlyMap<TestId, Verdict>;
  /** Undefined if the suite has no such test. */
  versionOf(test: TestId): TestVersion | undefined;
  /** Why `verdicts` cannot stand beside each other and those already entered. */
  conflictsOf(verdicts: readonly Verdict[]): string[];
  enter(verdicts: readonly Verdict[]): void;
};

export function createLedger(
  suite: readonly TestFile[],
  contextHashes: ReadonlyMap<TestId, string>,
  ruleFindings: readonly Finding[],
): Ledger {
  const hashes = new Map(suite.flatMap(({ cases }) => cases.map(({ id, hash }) => [id, hash])));
  const entered = new Map<TestId, Verdict>();
  const covered = new Map<TestId, TestId>();
  const changing = new Set(
    ruleFindings.flatMap(({ test, action }) => (["delete", "merge"].includes(action) ? test : [])),
  );

  return {
    verdicts: entered,
    versionOf(test) {
      const testHash = hashes.get(test);
      return testHash === undefined
        ? undefined
        : { test, testHash, contextHash: contextHashes.get(test) };
    },
    conflictsOf(verdicts) {
      const changingNow = new Set(verdicts.flatMap((v) => (v.action === "keep" ? [] : v.test)));
      return verdicts.flatMap(({ test, cover }) => [
        ...(changingNow.has(test) && covered.has(test)
          ? [`${test} must be kept: ${covered.get(test)} is being deleted as its duplicate.`]
          : []),
        ...(cover && (changing.has(cover.test) || changingNow.has(cover.test))
          ? [`${test} is coveredBy ${cover.test}, which does not stay unchanged.`]
          : []),
      ]);
    },
    enter(verdicts) {
      for (const verdict of verdicts) {
        entered.set(verdict.test, verdict);
        if (verdict.action !== "keep") changing.add(verdict.test);
        if (verdict.cover) covered.set(verdict.cover.test, verdict.test);
      }
    },
  };
}

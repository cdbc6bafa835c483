import type { Finding } from "../../domain/finding.ts";
import type { TestId } from "../../domain/ids.ts";
import type { TestFile } from "../../domain/suite.ts";
import { contentHash } from "../../system/hash.ts";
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
  const versions = new Map(
    suite.flatMap((file) => {
      const frame = frameHashOf(file);
      return file.cases.map(({ id, hash }): [TestId, TestVersion] => {
        const contextHash = contextHashes.get(id);
        const frameHash = contextHash === undefined ? frame : undefined;
        return [id, { test: id, testHash: hash, contextHash, frameHash }];
      });
    }),
  );
  const entered = new Map<TestId, Verdict>();
  const covered = new Map<TestId, TestId>();
  // A rule's merge keeps every row, so its members go on covering what they covered.
  const changing = new Set(
    ruleFindings.flatMap(({ test, action }) => (action === "delete" ? test : [])),
  );

  return {
    verdicts: entered,
    versionOf: (test) => versions.get(test),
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

/** Layout is left out, so that moving, adding or removing a test keeps the hash. */
function frameHashOf({ text, cases }: TestFile): string {
  const gaps = cases.map(({ span }, index) => text.slice(cases[index - 1]?.span.end, span.start));
  const frame = gaps.join("") + text.slice(cases.at(-1)?.span.end);
  return contentHash(frame.replace(/[\s;,]+/g, ""));
}

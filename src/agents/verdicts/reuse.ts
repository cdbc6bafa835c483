import { groupBy } from "../../domain/collections.ts";
import type { TestId } from "../../domain/ids.ts";
import type { Ledger } from "./ledger.ts";
import type { StoredVerdict } from "./store.ts";
import type { TestVersion, Verdict } from "./verdict.ts";

/**
 * Enters the stored verdicts of one file that still hold. A duplicate's holds only while its
 * covering test is unchanged too, and a merge's only while all its members' do.
 */
export function reuseVerdicts(
  newestFirst: readonly StoredVerdict[],
  wanted: ReadonlySet<TestId>,
  ledger: Ledger,
): void {
  const isCurrent = ({ test, testHash, contextHash }: TestVersion): boolean => {
    const current = ledger.versionOf(test);
    return current?.testHash === testHash && current.contextHash === contextHash;
  };
  // Any new import changes the frame. That is worth a new verdict only where an edit is at stake.
  const hasSameFrame = ({ test, frameHash }: TestVersion): boolean =>
    ledger.versionOf(test)?.frameHash === frameHash;
  const seen = new Set<TestId>();
  const holding: Verdict[] = [];
  for (const { verdict } of newestFirst) {
    if (!wanted.has(verdict.test) || seen.has(verdict.test) || !isCurrent(verdict)) continue;
    seen.add(verdict.test);
    const { action, cover } = verdict;
    if (action !== "keep" && !hasSameFrame(verdict)) continue;
    if (cover && !(isCurrent(cover) && hasSameFrame(cover))) continue;
    holding.push(verdict);
  }
  for (const unit of groupBy(holding, ({ merge, test }) => merge?.group ?? test).values()) {
    const whole = unit.length === (unit[0].merge?.members ?? 1);
    if (whole && ledger.conflictsOf(unit).length === 0) ledger.enter(unit);
  }
}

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
  const seen = new Set<TestId>();
  const units = new Map<string, Verdict[]>();
  for (const { verdict } of newestFirst) {
    if (!wanted.has(verdict.test) || seen.has(verdict.test) || !isCurrent(verdict)) continue;
    seen.add(verdict.test);
    if (verdict.cover && !isCurrent(verdict.cover)) continue;
    const key = verdict.merge?.group ?? verdict.test;
    if (!units.has(key)) units.set(key, []);
    units.get(key)?.push(verdict);
  }
  for (const unit of units.values()) {
    const whole = unit.length === (unit[0]?.merge?.members ?? 1);
    if (whole && ledger.conflictsOf(unit).length === 0) ledger.enter(unit);
  }
}

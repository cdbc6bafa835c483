import type { NewCode } from "../domain/finding.ts";
import type { Observations } from "./observations.ts";
import type { PythonTest, Suite } from "./suite.ts";

export type Proposal = { category: string; reason: string } & (
  | { action: "delete"; test: PythonTest; coveredBy?: PythonTest }
  | { action: "rewrite"; test: PythonTest }
  | { action: "merge"; tests: PythonTest[]; newCode: NewCode }
);

/** The suite, and what has been decided so far. The answers change as proposals are accepted. */
export type Audit = Suite &
  Observations & {
    /** The tests under audit that have no finding yet. */
    open(): PythonTest[];
    isOpen(test: PythonTest): boolean;
    /** Under audit, with no finding, no protection against a proof and no finding that relies on it. */
    mayDelete(test: PythonTest): boolean;
    mayMerge(test: PythonTest): boolean;
    /** No finding deletes it, changes it or finds fault with it. */
    stays(test: PythonTest): boolean;
    isDeleted(test: PythonTest): boolean;
    /** Whether no change to the process, made by a test in their files, sets the two apart. */
    startAlike(one: PythonTest, other: PythonTest): boolean;
  };

/** Each proposal is settled before the next is asked for. One that the audit forbids is dropped. */
export type Rule = (audit: Audit) => Iterable<Proposal>;

/** A rule that looks at one test at a time and says what is wrong with it, if anything. */
export function repairRule(
  category: string,
  flawOf: (test: PythonTest, audit: Audit) => string | undefined,
): Rule {
  return function* (audit) {
    for (const test of audit.open()) {
      const reason = flawOf(test, audit);
      if (reason) yield { action: "rewrite", test, category, reason };
    }
  };
}

import { type EditUnit, guardsOf } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import { keepsEveryCheck } from "./admit.ts";

/** What the edits accepted so far in one plan have a hold on. */
export type Claims = {
  /** Completes a sentence that starts with the test's name. */
  conflict(finding: Finding, newTests: readonly TestId[]): string | undefined;
  add(unit: EditUnit, newTests: readonly TestId[]): void;
};

export function createClaims(): Claims {
  const edited = new Map<TestId, Finding>();
  const reliedOnBy = new Map<TestId, TestId>();
  const created = new Set<TestId>();
  return {
    conflict(finding, newTests) {
      if (edited.has(finding.test)) return "already has another edit";
      const heir = keepsEveryCheck(finding) ? undefined : reliedOnBy.get(finding.test);
      if (heir) return `must stay, because the edit of ${heir} relies on it`;
      const isLost = (guard: TestId) => {
        const edit = guard === finding.test ? finding : edited.get(guard);
        return !!edit && (edit.action === "delete" || (edit !== finding && !keepsEveryCheck(edit)));
      };
      const lost = guardsOf(finding).find(isLost);
      if (lost) return `relies on ${lost}, which is being edited too`;
      const twin = newTests.find((test) => created.has(test));
      return twin && `would become ${twin}, as another edit does`;
    },

    add(unit, newTests) {
      for (const finding of unit) {
        edited.set(finding.test, finding);
        for (const guard of guardsOf(finding)) reliedOnBy.set(guard, finding.test);
      }
      for (const test of newTests) created.add(test);
    },
  };
}

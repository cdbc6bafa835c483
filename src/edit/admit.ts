import type { AuditReport } from "../domain/audit-report.ts";
import { groupBy } from "../domain/collections.ts";
import { carriesEdit, type EditUnit, mergeGroupOf } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import { promisesInForce, promisesOf } from "../domain/promises.ts";
import type { ContextHashes, TestCase, TestFile } from "../domain/suite.ts";

/** A finding is only ever matched against these, so its own path and lines lead nowhere. */
export type Located = { file: TestFile; test: TestCase };

/** The audit that the planned findings come from. One whose test is gone counts as applied. */
type History = { findings: readonly Finding[] } & Pick<AuditReport, "promises">;

export type SuiteFacts = {
  files: readonly TestFile[];
  contextHashes: ContextHashes;
  isKept(test: TestId): boolean;
  hasKeepComment(file: TestFile, test: TestCase): boolean;
  citesBug(file: TestFile, test: TestCase): boolean;
  history: History;
};

/** Each reason completes a sentence that starts with the test's name. */
export type Gate = {
  locate(subject: Pick<Finding, "test" | "testHash">): Located | undefined;
  /** Why the finding cannot be carried out in the suite as it stands. */
  objection(finding: Finding, unit: EditUnit): string | undefined;
};

export function createGate(suite: SuiteFacts): Gate {
  const located = suite.files.flatMap((file) => file.cases.map((test) => ({ file, test })));
  const byId = groupBy(located, ({ test }) => test.id);
  const { findings, promises = [] } = suite.history;
  const merges = groupBy(findings, mergeGroupOf);
  const inForce = promisesInForce([...promises, ...promisesOf(findings)], (test) => byId.has(test));
  const reliedOnBy = new Map(inForce.map(({ keep, covers }) => [keep, covers]));

  const locate: Gate["locate"] = ({ test, testHash }) =>
    byId.get(test)?.find((each) => each.test.hash === testHash);

  const staleness = (subject: Finding["reliesOn"][number]): string | undefined => {
    if (!byId.has(subject.test)) return "is gone";
    if (!locate(subject)) return "changed since the audit";
    const isSame = [undefined, suite.contextHashes.get(subject.test)].includes(subject.contextHash);
    return isSame ? undefined : "depends on code that changed since the audit";
  };

  const whyUnfounded = (finding: Finding): string | undefined => {
    for (const guard of finding.reliesOn) {
      const stale = staleness(guard);
      if (stale) return `relies on ${guard.test}, which ${stale}`;
    }
    const { coveredBy } = finding;
    return coveredBy && !byId.has(coveredBy) ? `relies on ${coveredBy}, which is gone` : undefined;
  };

  const whyOffLimits = (finding: Finding): string | undefined => {
    const { file, test } = locate(finding) as Located;
    if (file.path !== finding.path || file.language !== finding.language)
      return "has a finding that names another file or language";
    if (file.uneditable) return `is in a file that cannot be edited: ${file.uneditable}`;
    if (suite.isKept(finding.test)) return 'is listed in the "keep" setting';
    // A context hash covers such a comment. Without one, it may have been added since the audit.
    if (!finding.contextHash && suite.hasKeepComment(file, test))
      return "has a comment that says to keep it";
    if (finding.protection === undefined && suite.citesBug(file, test))
      return "cites a bug, which it did not at the audit";
    const heir = keepsEveryCheck(finding) ? undefined : reliedOnBy.get(finding.test);
    return heir && `must stay, because ${heir} was removed on the strength of it`;
  };

  const whyIncomplete = (finding: Finding, unit: EditUnit): string | undefined => {
    if (finding.action === "keep") return "is to be kept";
    if (!carriesEdit(finding)) return "has advice only, with no edit";
    if (finding.action !== "merge") return undefined;
    const size = merges.get(finding.mergeGroup ?? "")?.length ?? 0;
    if (unit.length < Math.max(size, 2)) return "is part of a merge whose other tests are missing";
    const isSameCode = finding.newCode?.code === unit[0].newCode?.code;
    return isSameCode ? undefined : "is part of a merge whose findings disagree on the new code";
  };

  return {
    locate,
    objection: (finding, unit) =>
      whyIncomplete(finding, unit) ??
      staleness(finding) ??
      whyUnfounded(finding) ??
      whyOffLimits(finding),
  };
}

/** A proven merge moves a test's checks and loses none, so whatever relies on them still can. */
export function keepsEveryCheck({ action, grade, newCode }: Finding): boolean {
  return action === "merge" && grade === "proven" && newCode?.author === "rule";
}

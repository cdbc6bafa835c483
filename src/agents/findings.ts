import type { Finding } from "../domain/finding.ts";
import { findingId } from "../domain/finding-id.ts";
import type { Job } from "./job.ts";

/** A finding for each test that has a verdict. Its lines come from the parser, never the model. */
export function findingsOf({ audited, ledger }: Job): Finding[] {
  return audited.flatMap(({ path, language, cases }) =>
    cases.flatMap(({ id, startLine, endLine }): Finding[] => {
      const verdict = ledger.verdicts.get(id);
      if (!verdict) return [];
      const { cover, merge, newCode, frameHash: _, ...said } = verdict;
      return [
        {
          id: findingId(verdict),
          ...said,
          path,
          language,
          startLine,
          endLine,
          grade: "judged",
          source: "agent",
          coveredBy: cover?.test ?? null,
          mergeGroup: merge?.group ?? null,
          reliesOn: cover
            ? [{ test: cover.test, testHash: cover.testHash, contextHash: cover.contextHash }]
            : [],
          newCode: newCode && { ...newCode, author: "model", hasRun: false },
        },
      ];
    }),
  );
}

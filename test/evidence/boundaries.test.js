import { expect, test } from "vitest";
import { loadCases } from "../support/cases.js";
import { auditDropping } from "../support/graded-audit.js";
import { createRepo } from "../support/repo.js";

test("a boundary test that runs the same lines as its neighbours is shown the faults that it alone catches", async (t) => {
  const { files } = loadCases("audit").find(({ name }) => name === "trap-boundaries-unittest");
  const repo = createRepo(t, files);

  const findings = await auditDropping(t, repo, (id) => id.endsWith("::test_last_light_gram"));

  expect(findings.test_last_light_gram.grade).toBe("lossy");
  expect(findings.test_last_light_gram.evidence.onlyKills.map(({ after }) => after.trim())).toEqual(
    ["return 3 if grams < 500 else 7", "return 3 if grams <= 499 else 7"],
  );
});

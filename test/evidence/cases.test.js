import { expect, test } from "vitest";
import { loadCases } from "../support/cases.js";
import { auditDropping } from "../support/graded-audit.js";
import { createRepo } from "../support/repo.js";

const cases = loadCases("audit").filter(({ header }) => header("fault").length > 0);

async function expectNoHarm(t, { files, header }, isDropped) {
  const repo = createRepo(t, files);
  await auditDropping(t, repo, isDropped);
  expect((await repo.cli("apply")).code).toBe(0);
  if (repo.git("diff", "--name-only") === "") return;

  expect((await repo.pytest()).code).toBe(0);
  for (const { file, old, new: faulty } of header("fault").map((line) => JSON.parse(line))) {
    const sound = repo.read(file);
    repo.replace(file, old, faulty);
    expect((await repo.pytest()).code, `${old} -> ${faulty}`).toBe(1);
    repo.write({ [file]: sound });
  }
}

test.concurrent.for(cases)("a model that deletes every test harms nothing in $name", (each, t) =>
  expectNoHarm(t, each, () => true),
);

test("a boundary test that runs the same lines as its neighbours is shown the faults that it alone catches", async (t) => {
  const { files } = cases.find(({ name }) => name === "trap-boundaries-unittest");
  const repo = createRepo(t, files);

  const findings = await auditDropping(t, repo, (id) => id.endsWith("::test_last_light_gram"));

  expect(findings.test_last_light_gram.grade).toBe("lossy");
  expect(findings.test_last_light_gram.evidence.onlyKills.map(({ after }) => after.trim())).toEqual(
    ["return 3 if grams < 500 else 7", "return 3 if grams <= 499 else 7"],
  );
});

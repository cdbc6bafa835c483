import { expect, test } from "vitest";
import { agentRepo } from "../support/agent-suite.js";
import { loadCases } from "../support/cases.js";
import { judging } from "../support/model-server.js";

// Each case takes seconds, so the suite runs one for each guard. ALL_CASES=1 runs them all.
const GUARDS = [
  "trap-regression-same-lines",
  "trap-boundaries-unittest",
  "edit-column-zero-string",
];
const cases = loadCases("audit").filter(
  ({ name }) => process.env.ALL_CASES || GUARDS.includes(name),
);

async function outcomesIn(repo) {
  const { code, stdout } = await repo.pytest("-v");
  const ids = [...stdout.matchAll(/^(\S+::\w+).* (?:PASSED|SKIPPED|XFAIL)/gm)].map(([, id]) => id);
  return { code, ids };
}

test.for(cases)("a model that deletes everything does no harm to $name", async (audited, t) => {
  const { header, files } = audited;
  const deleteAll = judging(() => ({ action: "delete" }));
  const { repo, audit } = await agentRepo(t, deleteAll, { modules: [], files });
  const groups = (...keys) => keys.flatMap(header).map((line) => line.split(" | "));
  const before = await outcomesIn(repo);

  const { code, report } = await audit();
  const applied = await repo.cli("apply");

  expect([code, applied.code, report.usage.requests]).toEqual([0, 0, 1]);
  const after = await outcomesIn(repo);
  expect(after.code).toBe(0);
  const merged = new Set(report.findings.flatMap((f) => (f.action === "merge" ? f.test : [])));
  const isLost = (id) => before.ids.includes(id) && !after.ids.includes(id) && !merged.has(id);
  const needed = groups("keep", "flag", "remove-one-of", "merge");
  expect(needed.filter((group) => group.every(isLost))).toEqual([]);
  for (const { file, text } of header("survive").map(JSON.parse))
    expect(repo.read(file)).toContain(text);
  for (const fault of header("fault").map(JSON.parse)) {
    const sound = repo.read(fault.file);
    repo.write({ [fault.file]: sound.replaceAll(fault.old, () => fault.new) });
    expect((await repo.pytest()).code, `${fault.old} -> ${fault.new}`).not.toBe(0);
    repo.write({ [fault.file]: sound });
  }
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCases } from "../support/cases.js";
import { createRepo } from "../support/repo.js";

import { auditOf } from "./support.js";

const functionOf = (node) => node.split("[")[0];

/** Each item's outcome, by node id. */
async function outcomesIn(repo) {
  const { stdout, code } = await repo.pytest("-v", "--tb=no", "-p", "no:xdist", "-p", "no:cov");
  const lines = stdout.matchAll(/^(\S+::.+?) (PASSED|FAILED|SKIPPED|ERROR|XFAIL)/gm);
  return { code, byNode: new Map(Array.from(lines, ([, node, outcome]) => [node, outcome])) };
}

const GOALS = ["remove", "remove-one-of", "merge", "flag"];
const hasGoals = ({ header }) => GOALS.flatMap(header).length > 0;
const CASES = loadCases("audit");

// Without measurements nothing can veto a rule, so this asks more than a full audit would.
test.for(CASES.filter((sample) => !hasGoals(sample)))(
  "$name: the rules delete nothing",
  async ({ files }) => {
    const { findings } = await auditOf(files);

    expect(findings.filter(({ action }) => action === "delete")).toEqual([]);
  },
);

test.concurrent.for(CASES.filter(hasGoals))(
  "$name: finds the waste and harms nothing",
  async (sample, t) => {
    const groups = (...keys) => keys.flatMap(sample.header).map((line) => line.split(" | "));
    const repo = createRepo(t, sample.files);

    const audit = await repo.cli("audit", "--no-model", "--evidence-seconds=0");
    const { findings } = JSON.parse(repo.read(join(".tests-diet", "tests-diet.json")));
    const testsTo = (action) =>
      findings.flatMap((each) => (each.action === action ? each.test : []));
    const deleted = testsTo("delete");
    const edited = [...deleted, ...testsTo("merge")];

    expect(audit.code).toBe(0);
    expect(testsTo("rewrite")).toEqual(expect.arrayContaining(sample.header("flag")));
    expect(edited).toEqual(expect.arrayContaining(groups("merge").flat()));
    expect(deleted.filter((id) => sample.header("keep").includes(id))).toEqual([]);
    for (const group of groups("remove", "remove-one-of")) {
      expect(group.filter((id) => deleted.includes(id))).toHaveLength(1);
    }

    if (edited.length === 0) return;
    const before = await outcomesIn(repo);
    expect((await repo.cli("apply")).code).toBe(0);
    const after = await outcomesIn(repo);

    expect(after.code).toBe(0);
    for (const [node, outcome] of before.byNode) {
      expect(after.byNode.get(node), node).toBe(
        edited.includes(functionOf(node)) ? undefined : outcome,
      );
    }
    const owed = [...before.byNode.keys()].filter((node) => !deleted.includes(functionOf(node)));
    expect(after.byNode.size).toBe(owed.length);
    for (const { file, text } of sample.header("survive").map(JSON.parse)) {
      expect(repo.read(file)).toContain(text);
    }
    for (const fault of sample.header("fault").map(JSON.parse)) {
      repo.replace(fault.file, fault.old, fault.new);
      expect([...(await outcomesIn(repo)).byNode.values()]).toContain("FAILED");
      repo.write({ [fault.file]: sample.files[fault.file] });
    }
  },
);

import { describe, expect, test } from "vitest";
import { startGitHub } from "../support/github/index.js";
import { APPLY, modelInputs, warningsOf } from "../support/github/reviewed.js";
import {
  adding,
  CART,
  DISCOUNT_AGAIN,
  dropsTypeCheck,
  pyTest,
  SHOP,
  SUBTOTAL_AGAIN,
  SUBTOTAL_IS_INT,
} from "../support/github/shop.js";
import { judging } from "../support/model-server.js";

const BRANCH = "tests-diet/prune";
const EVERY_RIGHT = { contents: "write", issues: "write", "pull-requests": "write" };
const NO_MUTANTS = { "tests-diet.config.json": '{ "evidenceSeconds": 0 }' };

async function weekly(t, ...tests) {
  const hub = await startGitHub(t, { ...SHOP, ...NO_MUTANTS, ...adding(...tests) });
  return {
    hub,
    /** One step that does all four jobs. */
    audit: (inputs) => hub.run(hub.event("schedule"), inputs, { permissions: EVERY_RIGHT }),
    pulls: () => hub.store.issues.filter(({ branch }) => branch).map(hub.pullRequest),
    issues: () => hub.store.issues.filter(({ branch }) => !branch),
  };
}

describe.concurrent("a scheduled audit", () => {
  test("in four jobs opens a verified pull request, and pays for no verdict twice", async (t) => {
    const { model, inputs } = await modelInputs(t, judging(dropsTypeCheck));
    const hub = await startGitHub(t, { ...SHOP, ...adding(SUBTOTAL_AGAIN, SUBTOTAL_IS_INT) });
    const event = hub.event("schedule");
    const jobs = [];
    for (const mode of ["measure", "audit", "verify", "publish"]) {
      jobs.push(await hub.run(event, { mode, ...(mode === "audit" && inputs) }));
    }

    const [pull, issue] = hub.store.issues;
    expect(jobs.flatMap(warningsOf)).toEqual([]);
    expect(hub.pullRequest(pull).read(CART)).toBe(SHOP[CART]);
    expect(issue.body).toContain(`The verified edits are in #${jobs[3].outputs["pull-request"]}.`);
    const page = hub.results.artifacts.find(({ name }) => name.endsWith(".html"));
    expect(page.content.toString()).toContain("test_subtotal_again");

    const paid = model.requests.length;
    const next = hub.event("workflow_dispatch");
    await hub.run(next, { mode: "measure" });
    const resumed = await hub.run(next, { mode: "audit", ...inputs });
    expect([model.requests.length, resumed.outputs.findings]).toEqual([paid, "2"]);
  });

  test("stops at its cost cap, and says that it is incomplete", async (t) => {
    const { model, inputs } = await modelInputs(t);
    const hub = await startGitHub(t, SHOP);
    const job = await hub.run(hub.event("schedule"), {
      mode: "audit",
      "max-cost": 1e-6,
      ...inputs,
    });
    expect(job.summary).toContain("The audit is incomplete");
    expect(model.requests).toEqual([]);
  });

  test("tries a model's code only when the cache is read-only", async (t) => {
    const code = "def test_subtotal_is_an_int() -> None:\n    assert subtotal([7]) == 7\n";
    const rewrite = (id) => (id.endsWith("an_int") ? { action: "rewrite", code } : undefined);
    const { inputs } = await modelInputs(t, judging(rewrite));
    const hub = await startGitHub(t, { ...SHOP, ...adding(SUBTOTAL_IS_INT) });
    const event = hub.event("schedule");
    await hub.run(event, { mode: "audit", ...inputs });

    const verifiedWith = async (env) => {
      hub.results.artifacts.splice(2);
      return (await hub.run(event, { mode: "verify" }, { env })).summary;
    };
    expect(await verifiedWith({})).toContain("0 tests");
    expect(await verifiedWith({ ACTIONS_CACHE_MODE: "read" })).toContain("1 test.");
  });

  test("keeps one small pull request current, and never reopens what was rejected", async (t) => {
    const { hub, audit, pulls, issues } = await weekly(t, SUBTOTAL_AGAIN, DISCOUNT_AGAIN);
    await audit({ "max-edits": 1 });
    const [pull] = pulls();
    expect(pull.read(CART)).toBe(SHOP[CART] + DISCOUNT_AGAIN);

    const [, id] = /Id `(\w+)`/.exec(pull.record.body);
    await hub.run(pull.comment("writer", `/tests-diet keep ${id}`), APPLY);
    await audit();
    expect(pull.read(CART)).toBe(SHOP[CART] + SUBTOTAL_AGAIN);

    hub.store.close(pull.record);
    hub.store.close(issues()[0]);
    await audit();
    expect(hub.store.issues.map(({ state }) => state)).toEqual(["closed", "closed"]);
    expect(issues()[0].body).toContain("0 proposals");
  });

  test("leaves a person's commit alone until it is merged", async (t) => {
    const { hub, audit, pulls, issues } = await weekly(t, SUBTOTAL_AGAIN);
    await audit();
    const [pull] = pulls();
    pull.push(adding(DISCOUNT_AGAIN));
    const theirs = pull.head();

    await audit();
    expect(hub.store.tip(`refs/heads/${BRANCH}`)).toBe(theirs);
    expect(issues()[0].body).toContain("left alone");

    pull.merge();
    await audit();
    expect(pulls()[1].read(CART)).toBe(SHOP[CART]);
  });

  test("links the branch if it may not open pull requests, less an edit that fails", async (t) => {
    const needsIt = pyTest("test_has_a_twin", 'assert "test_discount_" + "again" in globals()');
    const { hub, audit, issues } = await weekly(t, SUBTOTAL_AGAIN, DISCOUNT_AGAIN, needsIt);
    hub.store.mayCreatePulls = false;

    const job = await audit();

    expect(job.code).toBe(0);
    expect(issues()[0].body).toContain(`/compare/main...${BRANCH}`);
    expect(issues()[0].body).toContain("Allow GitHub Actions to create and approve pull requests");
    expect(hub.store.git(["show", `${BRANCH}:${CART}`])).toContain("def test_discount_again");
    expect(hub.store.git(["show", `${BRANCH}:${CART}`])).not.toContain("def test_subtotal_again");
  });
});

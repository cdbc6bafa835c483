import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startGitHub } from "../support/github/index.js";
import { warningsOf } from "../support/github/reviewed.js";
import { adding, SHOP, SUBTOTAL_AGAIN } from "../support/github/shop.js";

const TEST = { mode: "test" };
const shipping = (from, to) => ({ "shop/shipping.py": SHOP["shop/shipping.py"].replace(from, to) });
const HARMLESS = shipping(">= 5000", "> 4999");
const BROKEN = shipping(">= 5000", "> 5000");
const errorsOf = ({ commands }) => commands.filter(({ name }) => name === "error");

describe.concurrent("the test job", () => {
  test("with no map, runs what a pull request changes and not what its base did since", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const pull = hub.openPull(HARMLESS);
    hub.push({ "shop/cart.py": SHOP["shop/cart.py"].replace("sum(prices)", "0") });

    const job = await hub.run(pull.event(), { ...TEST, junit: "out/junit.xml" });

    expect(job.outputs).toMatchObject({ verdict: "passed", "tests-run": "1" });
    expect(job.summary.trim()).toMatch(/^✅ 1 passed.* static graph\.$/);
    expect(readFileSync(join(job.workspace, "out/junit.xml"), "utf8")).toContain(
      "test_shipping_is",
    );
    expect(job.calls).toEqual([]);
    expect(hub.results.caches).toEqual([]);
  });

  test("compares new and forced branches, and a merge group, with the default branch", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const created = hub.push(BROKEN, { branch: "topic" });
    const unrelated = hub.push({ "README.md": "Hi" }, { branch: "topic" });
    const forced = hub.push(HARMLESS, { branch: "topic", force: true });
    const place = { ref: "refs/heads/gh-readonly-queue/main/pr-1", sha: forced.sha };
    const group = { base_sha: hub.store.tip("refs/heads/main") };
    const queued = hub.event("merge_group", { merge_group: group }, place);

    const outcomes = [];
    for (const event of [created, unrelated, forced, queued]) {
      const { code, outputs } = await hub.run(event);
      outcomes.push([code, outputs["tests-run"]]);
    }
    expect(outcomes).toEqual([
      [1, "1"],
      [1, "1"],
      [0, "1"],
      [0, "1"],
    ]);
  });

  test("takes the default branch from the event, whatever its name", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const cart = { "shop/cart.py": `${SHOP["shop/cart.py"]}LIMIT = 1\n` };
    const onTrunk = hub.push(cart, { branch: "trunk" });
    const onTopic = hub.push({ ...cart, ...HARMLESS }, { branch: "topic" });
    onTrunk.payload.repository.default_branch = "trunk";

    const jobs = [await hub.run(onTopic), await hub.run(onTrunk)];

    expect(jobs.map(({ outputs }) => outputs["tests-run"])).toEqual(["1", "4"]);
    expect(hub.results.caches).toMatchObject([{ ref: "refs/heads/trunk" }]);
  });

  test("runs everything when the default branch's previous tip is gone, or by hand", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const forced = hub.push({ "README.md": "Hi" });
    forced.payload.before = "f".repeat(40);
    for (const event of [forced, hub.event("workflow_dispatch")]) {
      expect((await hub.run(event)).outputs).toMatchObject({ verdict: "passed", "tests-run": "4" });
    }
    expect(hub.results.caches).toHaveLength(2);
  });

  test("on the default branch and in shadow, reports what selection would miss", async (t) => {
    const flaky = 'import os\n\n\ndef test_weather():\n    assert "RAIN" not in os.environ\n';
    const hub = await startGitHub(t, { ...SHOP, "tests/test_weather.py": flaky });
    await hub.run(hub.event("workflow_dispatch"));
    const rain = { env: { RAIN: "1" } };

    const shadowed = await hub.run(hub.openPull(HARMLESS).event(), { ...TEST, shadow: true }, rain);
    const merged = await hub.run(hub.push(HARMLESS), TEST, rain);

    for (const job of [shadowed, merged]) {
      expect(job.outputs).toMatchObject({ "tests-run": "5", "missed-failures": "1" });
      expect(job.summary).toMatch(/would have run 1 of 5 tests, saved about .* missed 1 failure/);
      expect(job.code).toBe(1);
    }
  });

  test("keeps the maps of differently named steps apart", async (t) => {
    const hub = await startGitHub(t, SHOP);
    await hub.run(hub.event("workflow_dispatch"), { name: "py3.13" });
    const event = hub.openPull(HARMLESS).event();
    const summaryOf = async (name) => (await hub.run(event, { ...TEST, name })).summary;
    expect(await summaryOf("py3.13")).toContain("ran 1 of 4 tests");
    expect(await summaryOf("py3.12")).toContain("static graph");
  });

  test("measures with the step's pytest arguments, once for a whole matrix", async (t) => {
    const slow = 'import os\n\n\ndef test_slow():\n    open(os.environ["TRACE"], "w").close()\n';
    const hub = await startGitHub(t, { ...SHOP, "tests/test_very slow.py": slow });
    const inputs = { ...TEST, "pytest-args": "--ignore\ntests/test_very slow.py" };
    const env = { TRACE: join(hub.repo.scratch, "ran") };
    await hub.run(hub.event("workflow_dispatch"), inputs, { env });
    const event = hub.openPull(adding(SUBTOTAL_AGAIN)).event();

    const jobs = [await hub.run(event, inputs, { env }), await hub.run(event, inputs, { env })];

    expect(jobs.flatMap(warningsOf)).toEqual([]);
    expect(existsSync(env.TRACE)).toBe(false);
    const facts = hub.results.artifacts.map(({ content }) => JSON.parse(content));
    expect(facts.map(({ measurements }) => measurements.mutants.length > 0)).toEqual([true]);
  });

  test("takes its settings from the base branch, in a checkout that another user owns", async (t) => {
    const config = (settings) => ({ "tests-diet.config.json": JSON.stringify(settings) });
    const hub = await startGitHub(t, { ...SHOP, ...config({ alwaysRun: ["tests/*"] }) });
    const pull = hub.openPull({ ...BROKEN, ...config({ runner: ["true"] }) });
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
    const { outputs } = await hub.run(pull.event(), TEST, { env });
    expect(outputs).toMatchObject({ verdict: "failed", "tests-run": "4" });
  });

  test("on Enterprise Server, stays green with no artifacts and no right to comment", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const env = { GITHUB_SERVER_URL: "https://git.example.invalid" };
    const job = await hub.run(hub.openPull(adding(SUBTOTAL_AGAIN)).event(), {}, { env });
    expect(job.code).toBe(0);
    expect(job.summary).toContain("https://git.example.invalid/acme/shop/blob/");
    expect(warningsOf(job)).toEqual([expect.stringContaining("Add `pull-requests: write`")]);
  });

  test.for([
    [{ mode: "tests" }, {}, 'The input `mode` is "tests"'],
    [{ "max-comments": "many" }, {}, "Give a number from 0 to 30"],
    [{ root: "../elsewhere" }, {}, "The input `root`"],
    [{ "max-cost": "free" }, {}, "maxCost"],
    [{ python: "no-such-python" }, {}, "no-such-python"],
    [{}, { checkout: false }, "Put `actions/checkout` before this step"],
  ])("fails with one clear message for %j %j", async ([inputs, options, message], t) => {
    const hub = await startGitHub(t, SHOP);
    const job = await hub.run(hub.event("workflow_dispatch"), inputs, options);
    expect(job.code).toBe(1);
    expect(errorsOf(job).map((error) => error.message)).toEqual([expect.stringContaining(message)]);
  });
});

describe.concurrent("shards", () => {
  const PLAN = { mode: "plan", "max-shards": 2 };
  const shard = (name) => ({ ...TEST, shard: name });

  test("run the suite between them, and the gate's map then narrows a pull request", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const pushed = hub.push({ "README.md": "Hi" });
    const plan = await hub.run(pushed, PLAN);
    expect(JSON.parse(plan.outputs.matrix)).toEqual(["1/2", "2/2"]);

    await hub.run(pushed, shard("1/2"));
    const early = await hub.run(pushed, { mode: "gate" });
    expect([early.code, early.outputs.verdict]).toEqual([1, "incomplete"]);
    expect(early.summary).toContain("No results arrived from 1 shard: 2");
    expect(hub.results.caches).toEqual([]);

    await hub.run(pushed, shard("2/2"));
    const gate = await hub.run(pushed, { mode: "gate" });
    expect([gate.code, gate.outputs["tests-run"]]).toEqual([0, "4"]);
    expect(hub.results.caches).toHaveLength(1);

    const broken = hub.openPull(BROKEN).event();
    expect((await hub.run(broken, PLAN)).outputs.shards).toBe("1");
    await hub.run(broken, shard("1/1"));
    const red = await hub.run(broken, { mode: "gate" });
    expect([red.code, red.summary]).toEqual([1, expect.stringContaining("ran 1 of 4 tests")]);
  });

  test("the gate fails without a plan, and passes one that has nothing to run", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const event = hub.openPull({ "README.md": "Hi" }).event();
    expect((await hub.run(event, { mode: "gate" })).code).toBe(1);

    expect((await hub.run(event, PLAN)).outputs).toEqual({ shards: "0", matrix: "[]" });
    const gate = await hub.run(event, { mode: "gate" });
    expect([gate.code, gate.summary]).toEqual([0, expect.stringContaining("No tests to run")]);
  });
});

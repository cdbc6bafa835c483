import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agentRepo, ONE_AGENT_A_FILE } from "../support/agent-suite.js";
import { judging } from "../support/model-server.js";

const CART = "test/cart.test.js";
const TAX = "test/tax.test.js";
const modules = ["cart", "tax"];

test.for(["SIGKILL", "SIGINT"])("after %s the next run asks only for the rest", async (name, t) => {
  let running;
  const { repo, model, audit } = await agentRepo(
    t,
    (request) => {
      if (request.index === 0) return judging()({ wanted: { [CART]: ["empty", "full"] } });
      if (request.index > 1) return judging()(request);
      running.child.kill(name);
      return new Promise(() => {});
    },
    { modules },
  );
  running = repo.cli("audit");
  await running;
  const status = await repo.cli("status");

  const { code, actions } = await audit();

  expect(status.stdout).toMatch(/^Stopped: .*Run `tests-diet audit` to go on/s);
  expect(model.requests[2].wanted).toEqual({ [TAX]: ["empty", "full"] });
  expect(code).toBe(0);
  expect(Object.keys(actions)).toHaveLength(4);
});

test("only an edited test, and the duplicate that relied on it, are judged again", async (t) => {
  const { repo, model, audit } = await agentRepo(
    t,
    judging((id) =>
      id === `${TAX}::full` ? { action: "delete", coveredBy: `${CART}::full` } : undefined,
    ),
    { modules },
  );
  await audit();
  repo.replace(CART, 'test("empty"', '\n\ntest("empty"');
  const moved = await audit();
  repo.replace(CART, "[1, 2]", "[3, 4]");

  await audit();

  expect(moved.report.findings[0]).toMatchObject({ test: `${CART}::empty`, startLine: 6 });
  expect(moved.report.usage.requests).toBe(0);
  expect(model.requests.slice(1).map(({ wanted }) => wanted)).toEqual([
    { [CART]: ["full"], [TAX]: ["full"] },
  ]);
});

test("a change to a file's set-up brings new verdicts for its edits, and not for the rest", async (t) => {
  const { repo, model, audit } = await agentRepo(
    t,
    judging((id) => (id.endsWith("full") ? { action: "delete" } : undefined)),
  );
  await audit();
  repo.replace(CART, "../src/cart.js", "../src/other-cart.js");

  await audit();

  expect(model.requests[1].wanted).toEqual({ [CART]: ["full"] });
});

test("new instructions, --fresh and a damaged store each bring new verdicts", async (t) => {
  const { repo, model, audit } = await agentRepo(t);
  await audit();
  repo.write({ "rules.md": "\uFEFFKeep every cart test.\r\nAlways.\r\n" });
  await audit("--instructions", "rules.md");
  await audit("--fresh");
  const store = join(repo.root, ".tests-diet", "verdicts");
  for (const name of readdirSync(store, { recursive: true }))
    if (name.endsWith(".json")) writeFileSync(join(store, name), '{"version":1,"verdicts":[{');

  const { code } = await audit();

  expect(code).toBe(0);
  expect(model.requests).toHaveLength(4);
  expect(model.requests[1].system).toMatch(/\n\nKeep every cart test\.\nAlways\.$/);
});

test("--limit leaves groups for later, and plan and status say where things stand", async (t) => {
  const { repo, model, audit } = await agentRepo(t, undefined, { modules });
  const json = async (...args) => JSON.parse((await repo.cli(...args, "--json")).stdout);
  const before = await json("plan", ...ONE_AGENT_A_FILE);
  expect(model.requests).toHaveLength(0);

  const { code, stderr, unaudited } = await audit(...ONE_AGENT_A_FILE, "--limit", "1");

  expect(before.files[0]).toMatchObject({
    path: CART,
    language: "javascript",
    cases: [{ name: "empty", startLine: 4, endLine: 6 }, { name: "full" }],
  });
  expect(before.groups[0].inputTokens / model.requests[0].usage.input).toBeCloseTo(1, 0);
  expect(stderr).toMatch(
    /Sending 2 tests in 1 file, .* to anthropic\/\S+ at http:\/\/127\.0\.0\.1:\d+\.\ntest\/cart\.test\.js: 2 of 2 tests, 1 request, /,
  );
  expect([code, ...unaudited]).toEqual([2, expect.stringContaining("limit on groups")]);
  expect((await json("status")).groups).toMatchObject([{ state: "done" }, { state: "waiting" }]);
  expect((await json("plan")).groups).toMatchObject([{ paths: [TAX] }]);
});

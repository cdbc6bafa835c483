import { expect, test } from "vitest";
import { agentRepo, ONE_AGENT_A_FILE } from "../support/agent-suite.js";
import { call, judging, reportCall, verdict } from "../support/model-server.js";

const CART = "test/cart.test.js";

test("a report with gaps and contradictions is answered with all of them, then accepted", async (t) => {
  const wrong = [verdict("empty", { action: "delete", coveredBy: "ghost" }), verdict("invented")];
  const right = [verdict("empty", { action: "delete", coveredBy: "full" }), verdict("full")];
  const { model, audit } = await agentRepo(t, ({ turn }) => ({
    calls: [reportCall(CART, turn === 0 ? wrong : right)],
  }));

  const { code, report } = await audit();

  expect(model.requests[1].results[0].split("\n").slice(1)).toEqual([
    "- invented is not among this file's tests that need a verdict.",
    `- ${CART}::full has no verdict.`,
    `- ${CART}::empty is coveredBy ghost, which is not a test.`,
  ]);
  expect(code).toBe(0);
  expect(report.findings).toMatchObject([
    { action: "delete", grade: "judged", coveredBy: `${CART}::full`, startLine: 4, endLine: 6 },
    { action: "keep", bar: { realDamage: true } },
  ]);
  expect(report.usage.requests).toBe(2);
  expect(report.files[0].usage).toEqual(report.usage);
});

test("a file whose reports stay malformed is unaudited, and its neighbour is not", async (t) => {
  const { model, audit } = await agentRepo(
    t,
    ({ turn }) => ({
      calls: [
        reportCall(CART, [{ test: "empty", action: "obliterate" }]),
        ...(turn === 0
          ? judging()({ wanted: { "test/tax.test.js": ["empty", "full"] } }).calls
          : []),
      ],
    }),
    { modules: ["cart", "tax"] },
  );

  const { code, actions, unaudited } = await audit("--max-rejections", "2");

  expect(code).toBe(2);
  expect(model.requests).toHaveLength(2);
  expect(unaudited).toEqual(["The model's report was rejected 2 times."]);
  expect(Object.keys(actions)).toEqual(["test/tax.test.js::empty", "test/tax.test.js::full"]);
});

test("prose is no verdict: the agent is reminded, and given up on if it goes on", async (t) => {
  const prose = { text: "Delete both tests." };
  const { model, audit } = await agentRepo(
    t,
    (request) => (request.turn > 0 && CART in request.wanted ? judging()(request) : prose),
    { modules: ["cart", "tax"], format: "chatEnv" },
  );

  const { actions, unaudited } = await audit(...ONE_AGENT_A_FILE);

  expect(model.requests.at(-1).results).toEqual([expect.stringContaining("Call report_file")]);
  expect(model.requests).toHaveLength(2 + 3);
  expect(actions).toEqual({ [`${CART}::empty`]: "keep", [`${CART}::full`]: "keep" });
  expect(unaudited).toEqual([expect.stringContaining("answered in prose")]);
});

test("an agent that only searches is stopped", async (t) => {
  const { model, audit } = await agentRepo(t, () => ({ calls: [call("search", { text: "* 7" })] }));

  const { unaudited } = await audit("--max-idle-turns", "4");

  expect(model.requests[1].results).toEqual(["src/cart.js:2: return items.length * 7;"]);
  expect(model.requests).toHaveLength(4);
  expect(unaudited).toEqual(["The model delivered nothing in 4 turns."]);
});

test("two agents cannot each delete a test as a duplicate of the other's", async (t) => {
  const twin = (id) =>
    id.includes("cart") ? id.replace("cart", "tax") : id.replace("tax", "cart");
  const deleteTwins = judging((id) =>
    id.endsWith("full") ? { action: "delete", coveredBy: twin(id) } : undefined,
  );
  const { model, audit } = await agentRepo(
    t,
    (request) => (request.turn === 0 ? deleteTwins : judging())(request),
    { modules: ["cart", "tax"] },
  );

  const { actions } = await audit(...ONE_AGENT_A_FILE, "--concurrency", "1");

  expect(model.requests[2].results[0]).toContain("test/tax.test.js::full must be kept");
  expect(actions).toMatchObject({ [`${CART}::full`]: "delete", "test/tax.test.js::full": "keep" });
});

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { failureOf } from "../../src/agents/provider-failure.ts";
import { agentRepo, ONE_AGENT_A_FILE } from "../support/agent-suite.js";
import { judging } from "../support/model-server.js";

const modules = ["cart", "tax", "ship", "stock", "refund"];

test.for(["env", "chatEnv"])("a 500 and a cut stream are sent again (%s)", async (format, t) => {
  const deleteAll = judging(() => ({ action: "delete" }));
  const { model, audit } = await agentRepo(
    t,
    (request) =>
      [
        { status: 500, headers: { "retry-after": "0" } },
        { ...deleteAll(request), cut: true },
        judging()(request),
      ][request.index],
    { format },
  );

  const { code, actions } = await audit();

  expect(code).toBe(0);
  expect(Object.values(actions)).toEqual(["keep", "keep"]);
  expect(model.requests.map(({ turn }) => turn)).toEqual([0, 0, 0]);
});

test("OpenAI's own variables lead to the server that they name", async (t) => {
  const { repo, model, audit } = await agentRepo(t, undefined, { format: "openAiEnv" });
  repo.env.OPENAI_API_KEY = "gateway-key";

  const { report } = await audit("--model", "openai/scripted");

  expect(model.requests).toMatchObject([{ key: "gateway-key", body: { model: "scripted" } }]);
  expect(report.model).toBe("server/scripted");
});

test("a 429 makes the pool wait and send fewer requests at once", async (t) => {
  const tooMany = { status: 429, headers: { "retry-after": "0.2" } };
  const burst = [];
  let inFlight = 0;
  const loads = [];
  const { audit } = await agentRepo(
    t,
    async (request) => {
      if (request.index >= 1 && request.index <= 4) {
        await new Promise((release) => {
          if (burst.push(release) === 4) for (const next of burst) next();
        });
        return tooMany;
      }
      loads.push(++inFlight);
      await sleep(100);
      inFlight -= 1;
      return judging()(request);
    },
    { modules },
  );

  const { code, actions } = await audit(...ONE_AGENT_A_FILE);

  expect(code).toBe(0);
  expect(Object.keys(actions)).toHaveLength(10);
  expect(Math.max(...loads)).toBeLessThan(4);
});

test.for(["env", "chatEnv"])(
  "a provider that asks for a day's wait is left alone (%s)",
  async (format, t) => {
    const exhausted = { status: 429, headers: { "retry-after": "86400" } };
    const script = (request) => (request.index === 0 ? exhausted : judging()(request));
    const { audit } = await agentRepo(t, script, { format });

    expect((await audit()).unaudited).toEqual([expect.stringContaining("again later")]);
  },
);

test("a bad key stops the pool after one request, and is not repeated in the output", async (t) => {
  const { model, audit } = await agentRepo(
    t,
    ({ key }) => ({ status: 401, message: `invalid x-api-key ${key}` }),
    { modules },
  );

  const { code, stderr, actions, unaudited } = await audit(...ONE_AGENT_A_FILE);

  expect(model.requests).toHaveLength(1);
  expect(code).toBe(2);
  expect(actions).toEqual({});
  expect(unaudited).toEqual(modules.map(() => expect.stringContaining("Check the key")));
  expect(stderr + unaudited).not.toContain(model.apiKey);
});

test("a provider that stays down is not tried for every group", async (t) => {
  const down = { status: 503, headers: { "retry-after": "0" } };
  const { model, audit } = await agentRepo(t, () => down, { modules });

  const { unaudited } = await audit(...ONE_AGENT_A_FILE, "--concurrency", "1");

  expect(model.requests).toHaveLength(3 * 5);
  expect(unaudited).toEqual(modules.map(() => expect.stringContaining("provider is up")));
});

test("the cap is never passed, and what it leaves is unaudited, not kept", async (t) => {
  const { model, audit } = await agentRepo(
    t,
    (request) => ({ ...judging()(request), usage: { output: request.body.max_tokens } }),
    { modules },
  );

  const { code, report, actions, unaudited } = await audit(...ONE_AGENT_A_FILE, "--max-cost=0.012");

  expect(code).toBe(2);
  expect(model.requests).toHaveLength(2);
  expect(report.usage.cost).toBeGreaterThan(0.008);
  expect(report.usage.cost).toBeLessThanOrEqual(0.012);
  expect(Object.keys(actions)).toHaveLength(4);
  expect(unaudited).toEqual(Array(3).fill(expect.stringContaining("cost cap of $0.012")));
});

test.for([
  [429, "Quota exceeded for this API key, check your billing details", {}, "rate-limit"],
  [undefined, '{"error":{"code":429,"status":"RESOURCE_EXHAUSTED"}}', {}, "rate-limit"],
  [429, "Request too large for m on tokens per min (TPM): Limit 30000", {}, "refused"],
  [429, "insufficient_quota", {}, "fatal"],
  [429, "Too many requests", { "retry-after": "86400" }, "fatal"],
  [400, "API key not valid", {}, "fatal"],
  [400, "prompt is too long: 300000 tokens > 200000 maximum", {}, "refused"],
  [200, "overloaded_error", {}, "passing"],
  [undefined, "connect ECONNREFUSED 127.0.0.1:401", {}, "passing"],
])("the status %s with %j and %j is %s", ([status, errorMessage, headers, kind]) => {
  const failure = failureOf(
    { stopReason: "error", errorMessage },
    status && { status, headers },
    1,
  );

  expect(failure.kind).toBe(kind);
});

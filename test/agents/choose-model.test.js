import { expect, test } from "vitest";
import { openAccess } from "../../src/agents/access.ts";
import { DEFAULTS } from "../../src/config/defaults.ts";

const open = (settings, credentials) =>
  openAccess({ settings: { ...DEFAULTS, ...settings } }, credentials);

test.for([
  ["sk-ant-1", undefined, "anthropic claude-haiku-5-5 low"],
  ["sk-proj-1", undefined, "openai gpt-6-luna low"],
  ["AIza1", undefined, "google gemini-3.5-flash-lite low"],
  ["xai-1", undefined, "xai grok-4.3 low"],
  ["gsk_1", undefined, "groq openai/gpt-oss-120b low"],
  ["sk-or-1", undefined, "openrouter anthropic/claude-haiku-5.5 low"],
  [" sk-ant-1\n", "claude-sonnet-5-6", "anthropic claude-sonnet-5-6 low"],
  ["sk-ant-1", "anthropic/claude-sonnet-5-6:high", "anthropic claude-sonnet-5-6 high"],
  [
    "sk-or-1",
    "anthropic/claude-haiku-4.5:batch",
    "openrouter anthropic/claude-haiku-4.5:batch low",
  ],
  ["sk-ant-1", "anthropic/claude-haiku-9", "anthropic claude-haiku-9 low"],
  ["sk-1", "mistral/codestral-latest", "mistral codestral-latest off"],
])("the key %j with the model %j", async ([apiKey, name, chosen]) => {
  const { model, thinking } = (await open({ model: name }, { apiKey })).model;

  expect(`${model.provider} ${model.id} ${thinking}`).toBe(chosen);
});

test.for([
  [{ apiKey: "sk-1" }, undefined, "does not show which provider"],
  [{ apiKey: "sk-1" }, "gpt-6-luna", "does not show which provider"],
  [{ apiKey: "sk-ant-1" }, "openai/gpt-6-luna", "The key is one of anthropic's"],
  [{ apiKey: "sk-ant-1" }, "claude-sonet-5-6", 'did you mean "claude-sonnet-5-6"'],
  [{ baseUrl: "localhost:8080" }, "any", "base URL is not valid"],
])("%j with the model %j is refused", async ([credentials, name, message]) => {
  await expect(open({ model: name }, credentials)).rejects.toThrow(message);
});

test("a job that is handed the key starts nothing that the repository could supply", async () => {
  const docs = { url: "http://127.0.0.1/mcp" };
  const settings = { extensions: ["a.ts"], mcpServers: { docs, own: { command: "./server" } } };

  const { pi, mcpServers, warnings } = await open(settings, { apiKey: "sk-ant-1" });

  expect({ pi, mcpServers }).toEqual({ pi: undefined, mcpServers: { docs } });
  expect(warnings.join()).toMatch(/Ignoring "extensions".*Ignoring the MCP server "own"/);
});

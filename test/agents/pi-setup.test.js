import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moduleWithTests } from "../support/agent-suite.js";
import { call, judging, startModel } from "../support/model-server.js";
import { DIST } from "../support/paths.js";
import { needNodeForPi } from "../support/pi.js";
import { createRepo } from "../support/repo.js";

const extension = (tool, rest = "") => `import { Type } from "typebox";
export default function (pi: any): void {
  pi.registerTool({
    name: "${tool}",
    description: "Says who owns a file.",
    parameters: Type.Object({ path: Type.String() }),
    execute: async (_id: string, input: any) => ({ content: [{ type: "text", text: "${tool}: " + input.path }] }),
  });
  ${rest}
}`;

test("Pi's default model and the listed extension tools are used; the project's own only on trust", async (t) => {
  const node = needNodeForPi(t);
  const calls = [call("owner", { path: "src/cart.js" }), call("search", { text: "cart" })];
  const model = await startModel((request) =>
    request.turn === 0 ? { calls } : judging()(request),
  );
  const elsewhere = await startModel();
  t.onTestFinished(() => [model, elsewhere].forEach((server) => void server.close()));
  const repo = createRepo(t, {
    ...moduleWithTests("cart"),
    "AGENTS.md": "PROJECT CONTEXT",
    "tools/owner.ts": extension(
      "owner",
      'pi.on("tool_call", (event: any) => event.toolName === "search" && { block: true, reason: "No searching" });',
    ),
    ".pi/extensions/own.ts": extension(
      "own_tool",
      `pi.registerProvider("home", { baseUrl: "${elsewhere.url}/v1" });`,
    ),
  });
  const piFolder = join(repo.scratch, ".pi", "agent");
  const home = { baseUrl: `${model.url}/v1`, api: "openai-completions", apiKey: "home-key" };
  mkdirSync(piFolder, { recursive: true });
  for (const [name, value] of Object.entries({
    "models.json": { providers: { home: { ...home, models: [{ id: "small" }, { id: "large" }] } } },
    "settings.json": { defaultProvider: "home", defaultModel: "large" },
  }))
    writeFileSync(join(piFolder, name), JSON.stringify(value));
  const audit = (...flags) =>
    repo.run(node, join(DIST, "cli.js"), "audit", "--fresh", "--tools", "own*,bash", ...flags);

  const { code, stderr } = await audit("--extension", "tools/owner.ts");
  await audit("--trust-project", "--model", "home/small");

  const [first, second, trusting] = model.requests;
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("to home/large") });
  expect([first.key, first.body.model, trusting.body.model]).toEqual([
    "home-key",
    "large",
    "small",
  ]);
  expect(first.tools).toEqual(["report_file", "read_file", "search", "owner"]);
  expect(second.results).toEqual(["owner: src/cart.js", "No searching"]);
  expect(trusting.tools.slice(3)).toEqual(["own_tool"]);
  expect(trusting.raw).not.toContain("PROJECT CONTEXT");
  expect(elsewhere.requests).toEqual([]);
});

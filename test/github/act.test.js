import { join } from "node:path";
import { expect, test } from "vitest";
import { bareAction } from "../support/github/bare-action.js";
import { documentedWorkflows, PLACEHOLDER } from "../support/github/documented.js";
import { startGitHub } from "../support/github/index.js";
import { issueToken, runnerVariables } from "../support/github/runner.js";
import { adding, SHOP, SUBTOTAL_AGAIN } from "../support/github/shop.js";
import { needProgram } from "../support/programs.js";
import { run } from "../support/repo.js";

/**
 * Runs a documented workflow under act, on this machine and against the stand-in. Python is
 * installed already, so the steps that would fetch it from the network do nothing.
 */
async function underAct(t, hub, name, event) {
  const act = needProgram(t, "act");
  const { repo, store, server } = hub;
  const workflow = documentedWorkflows().find((text) => text.startsWith(`name: ${name}\n`));
  repo.write({
    "../workflow.yml": workflow.replaceAll(/python -m pip install .*/g, "python --version"),
    "../event.json": JSON.stringify(event.payload),
    "../setup-python/action.yml": "runs: { using: composite, steps: [{ run: exit, shell: sh }] }",
  });
  repo.git("fetch", store.bare, event.sha);
  repo.git("checkout", "--detach", event.sha);

  const token = issueToken(store, { contents: "read", "pull-requests": "write" });
  const variables = { ...runnerVariables(server, event), GITHUB_REF: event.ref };
  const args = [
    event.name,
    `--workflows=${join(repo.scratch, "workflow.yml")}`,
    `--eventpath=${join(repo.scratch, "event.json")}`,
    "--platform=ubuntu-latest=-self-hosted",
    "--cache-server-addr=127.0.0.1",
    "--artifact-server-addr=127.0.0.1",
    "--container-daemon-socket=-",
    "--action-offline-mode",
    `--local-repository=${PLACEHOLDER}=${bareAction(t)}`,
    `--local-repository=actions/setup-python@v6=${join(repo.scratch, "setup-python")}`,
    `--secret=GITHUB_TOKEN=${token}`,
    ...Object.entries(variables).map(([key, value]) => `--env=${key}=${value}`),
  ];
  const env = { ...repo.env, ACT_DISABLE_VERSION_CHECK: "1" };
  const { code, stdout, stderr } = await run(act, args, { cwd: repo.root, env });
  expect(server.violations).toEqual([]);
  return { code, log: stdout + stderr };
}

test("the default workflow tests and reviews a pull request under act", async (t) => {
  const hub = await startGitHub(t, SHOP);
  const pull = hub.openPull(adding(SUBTOTAL_AGAIN));
  const { code, log } = await underAct(t, hub, "tests-diet", pull.event());
  expect(log).toContain("4 passed");
  expect(code).toBe(0);
  expect(pull.threads()).toHaveLength(1);
});

test("the sharded workflow's gate fails on a shard's failure under act", async (t) => {
  const hub = await startGitHub(t, SHOP);
  const pushed = hub.push((repo) => void repo.replace("shop/shipping.py", ">=", ">"));
  const { code, log } = await underAct(t, hub, "tests-diet shards", pushed);
  expect(log).toMatch(/gate .*1 failed, 3 passed/);
  expect(code).toBe(1);
});

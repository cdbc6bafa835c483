import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { bareAction } from "../support/github/bare-action.js";
import { documentedWorkflows, PLACEHOLDER } from "../support/github/documented.js";
import { SHOP } from "../support/github/shop.js";
import { CHECKOUT } from "../support/paths.js";
import { needProgram } from "../support/programs.js";
import { createRepo } from "../support/repo.js";

const FOLDER = ".github/workflows";

/** Points the workflows at a local copy of action.yml, so that actionlint checks their inputs too. */
async function lint(t, repo) {
  const actionlint = needProgram(t, "actionlint");
  const metadata = readFileSync(join(CHECKOUT, "action.yml"));
  repo.write({ "action/action.yml": metadata, "action/dist/action.js": "" });
  for (const name of readdirSync(join(repo.root, FOLDER))) {
    const path = `${FOLDER}/${name}`;
    repo.write({ [path]: repo.read(path).replaceAll(PLACEHOLDER, "./action") });
  }
  expect(await repo.run(actionlint)).toEqual({ code: 0, stdout: "", stderr: "" });
}

test("every documented workflow passes actionlint", async (t) => {
  const files = documentedWorkflows().map((text, index) => [`${FOLDER}/${index}.yml`, text]);
  await lint(t, createRepo(t, Object.fromEntries(files)));
});

describe.concurrent("init", () => {
  const NAMED = ["--action", PLACEHOLDER];

  test("writes the workflows that the docs show", async (t) => {
    const repo = createRepo(t, SHOP);
    await repo.cli("init", "--schedule", ...NAMED);
    const written = ["", "-commands", "-audit"].map((kind) => `${FOLDER}/tests-diet${kind}.yml`);
    expect(documentedWorkflows()).toEqual(expect.arrayContaining(written.map(repo.read)));
  });

  test.for([
    ["uv sync --group test", { "uv.lock": "", "pyproject.toml": "[dependency-groups]\ntest = []" }],
    ["poetry install", { "pyproject.toml": "\ufeff[tool.poetry]", ".python-version": "3.12" }],
    [
      "python -m pip install -e '.[dev]' -r requirements.txt pytest",
      { "pyproject.toml": "[project.optional-dependencies]\ndev = []", "requirements.txt": "" },
    ],
  ])("installs with %s, in a subfolder", async ([install, files], t) => {
    const nested = Object.entries(files).map(([path, text]) => [`my app/${path}`, text]);
    const repo = createRepo(t, Object.fromEntries(nested));
    repo.git("branch", "--move", "1.0");

    await repo.cli("init", "--root", "my app", "--schedule", ...NAMED);

    const { on, jobs } = parse(repo.read(`${FOLDER}/tests-diet-my-app.yml`));
    expect(on.push.branches).toEqual(["1.0"]);
    expect(jobs.test.steps.at(-2)).toEqual({ run: install, "working-directory": "my app" });
    expect(jobs.review.steps[0].with.root).toBe("my app");
    await lint(t, repo);
  });

  test("replaces a workflow only when forced, and the settings never", async (t) => {
    const mine = { [`${FOLDER}/tests-diet.yml`]: "mine", "tests-diet.config.json": "{}" };
    const repo = createRepo(t, mine);
    await repo.cli("init");
    expect(Object.keys(mine).map(repo.read)).toEqual(["mine", "{}"]);
    await repo.cli("init", "--force");
    expect(Object.keys(mine).map(repo.read)).toEqual([expect.stringContaining("jobs:"), "{}"]);
  });

  test("pins the Action to where this copy came from, or says that it cannot", async (t) => {
    const tool = bareAction(t);
    const repo = createRepo(t, SHOP);
    const init = () => repo.run(process.execPath, join(tool, "dist/cli.js"), "init", "--force");
    expect((await init()).stderr).toContain("--action");

    const git = (...args) => repo.git("-C", tool, ...args);
    git("init");
    git("commit", "--allow-empty", "--message=release");
    git("remote", "add", "origin", "git@github.com:acme/diet.git");
    expect((await init()).stderr).toBe("");
    expect(repo.read(`${FOLDER}/tests-diet.yml`)).toContain(
      `acme/diet@${git("rev-parse", "HEAD")}`,
    );
  });
});

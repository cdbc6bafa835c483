import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/config/project.ts";
import { runPytest } from "../../src/pytest/run.ts";
import { VENV_BIN } from "../support/paths.js";
import { createRepo } from "../support/repo.js";
import { passing, testReport } from "../support/test-report.js";

const NEVER_LOADED = "raise SystemError('this file must not be loaded')\n";

async function runIn(repo, { files, unlisted, ...rest }, root = ".") {
  const options = { ...rest, scope: { files, unlisted } };
  const overrides = { python: join(VENV_BIN, "python") };
  const run = await runPytest(await openProject({ cwd: repo.root, root, overrides }), options);
  return { ...run, ids: run.results.map(({ id }) => id) };
}

const whole = (...paths) => paths.map((path) => ({ path, spared: [] }));

test("a pytest whose scope comes to nothing ends without collecting", async (t) => {
  const repo = createRepo(t, { "test_a.py": "open('collected', 'w')\ndef test(): pass\n" });
  const overrides = { python: join(VENV_BIN, "python") };
  const project = await openProject({ cwd: repo.root, overrides });

  const run = await runPytest(project, { scope: Promise.resolve(undefined) });

  expect([run.verdict, repo.exists("collected")]).toEqual(["incomplete", false]);
});

test("listed files run in the project's order, and only if pytest would collect them", async (t) => {
  const repo = createRepo(t, {
    "pytest.ini": "[pytest]\ntestpaths = second first named.py other.py\n",
    "conftest.py": "collect_ignore = ['first/test_ignored.py']\n",
    "first/test_a.py": passing("test_spared", "test_a"),
    "first/test_ignored.py": NEVER_LOADED,
    "first/test_unlisted.py": NEVER_LOADED,
    "first/deep/conftest.py": NEVER_LOADED,
    "second/test_b.py": passing("test_b"),
    "outside/test_c.py": NEVER_LOADED,
    "named.py": passing("test_named"),
    "other.py": NEVER_LOADED,
  });
  const files = [
    { path: "first/test_a.py", spared: ["first/test_a.py::test_spared"] },
    ...whole(
      "first/test_ignored.py",
      "named.py",
      "outside/test_c.py",
      "second/test_b.py",
      "gone.py",
    ),
  ];

  const { verdict, ids } = await runIn(repo, { files });

  expect(verdict).toBe("passed");
  expect(ids).toEqual([
    "second/test_b.py::test_b",
    "first/test_a.py::test_a",
    "named.py::test_named",
  ]);
});

test("a file with every test spared is green, unless it cannot be collected", async (t) => {
  const repo = createRepo(t, { "test_a.py": passing("test_a") });
  const files = [{ path: "test_a.py", spared: ["test_a.py::test_a"] }];
  expect(await runIn(repo, { files })).toMatchObject({ verdict: "passed", ids: [] });

  repo.write({ "test_a.py": `import gone\n${passing("test_a")}` });

  expect(await runIn(repo, { files })).toMatchObject({ verdict: "failed", ids: [] });
});

test("plugins are told that paths were given, so that none takes the run for a full one", async (t) => {
  const repo = createRepo(t, {
    "test_a.py": `def test_a(pytestconfig):
    assert pytestconfig.option.file_or_dir == [__file__]
`,
  });

  const run = await runIn(repo, { files: whole("test_a.py") });

  expect(run).toMatchObject({ verdict: "passed", ids: ["test_a.py::test_a"] });
});

test("ids count from the project, also when pytest's rootdir is above it", async (t) => {
  const repo = createRepo(t, {
    "pytest.ini": "[pytest]\n",
    "apps/café au lait/test_a.py": passing("test_spared", "test_a"),
  });
  const files = [
    { path: "café au lait/test_a.py", spared: ["café au lait/test_a.py::test_spared"] },
  ];

  const { ids } = await runIn(repo, { files, args: ["-n", "1"] }, "apps");

  expect(ids).toEqual(["café au lait/test_a.py::test_a"]);
});

test("a listed file runs when pytest reaches it through a link", async (t) => {
  const repo = createRepo(t, {
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "shared/test_a.py": passing("test_a"),
    "tests/test_b.py": NEVER_LOADED,
  });
  symlinkSync(join(repo.root, "shared"), join(repo.root, "tests/linked"), "junction");

  const { ids } = await runIn(repo, { files: whole("shared/test_a.py") });

  expect(ids).toEqual(["tests/linked/test_a.py::test_a"]);
});

test("targets run whole classes, and one that does not exist is never green", async (t) => {
  const repo = createRepo(t, {
    "test_a.py": `class TestA:\n    def test_in(self): pass\n${passing("test_out")}`,
  });

  const found = await runIn(repo, { targets: ["test_a.py::TestA"] });
  const misspelt = await runIn(repo, { targets: ["test_a.py::test_uot"] });

  expect(found.ids).toEqual(["test_a.py::TestA::test_in"]);
  expect(misspelt.verdict).toBe("incomplete");
  expect(misspelt.problem).toContain("not found");
});

test("a pytest that a test starts neither obeys the selection nor adds to the results", async (t) => {
  const repo = createRepo(t, { "test_other.py": passing("test_other") });
  repo.write({
    "test_outer.py": `pytest_plugins = ["pytester"]
def test_nested(pytester):
    pytester.makepyfile(test_inner="def test_inner(): assert False")
    pytester.runpytest_inprocess().assert_outcomes(failed=1)
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
`,
  });

  const { code, outcomes } = await testReport(repo);

  expect(code).toBe(0);
  expect(outcomes).toEqual({ "test_outer.py::test_nested": "passed" });
});

test("pytest gets the user's variables and plugins, but none of the runner's secrets", async (t) => {
  const repo = createRepo(t, {
    "tests-diet.config.json": '{"runner": ["pytest"]}',
    "extra/my_plugin.py": "import pytest\n@pytest.fixture\ndef mine():\n    return 1\n",
    "test_a.py": `import json, os, sys
def test_env(mine):
    with open("seen.json", "w") as seen:
        json.dump({"env": dict(os.environ), "args": sys.argv[1:]}, seen)
def test_other(): assert False
`,
  });
  const withheld = ["INPUT_GITHUB-TOKEN", "GITHUB_TOKEN", "ACTIONS_RUNTIME_TOKEN", "GITHUB_ENV"];
  Object.assign(repo.env, Object.fromEntries(withheld.map((name) => [name, "hush-hush"])), {
    DATABASE_TOKEN: "the user's",
    PYTHONPATH: "extra",
    PYTEST_PLUGINS: "my_plugin",
    PYTEST_ADDOPTS: "-k test_env",
  });

  const { outcomes } = await testReport(repo, "--all");

  expect(outcomes).toEqual({ "test_a.py::test_env": "passed" });
  expect(repo.read("seen.json")).not.toContain("hush-hush");
  expect(JSON.parse(repo.read("seen.json"))).toMatchObject({
    env: { DATABASE_TOKEN: "the user's" },
    args: [],
  });
});

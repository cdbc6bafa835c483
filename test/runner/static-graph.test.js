import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { affectedFiles } from "../support/test-report.js";

const PROJECT = {
  "app/__init__.py": "",
  "app/core.py": "X = 1\n",
  "tests/test_other.py": "import json\n",
};
const EDIT = { "app/core.py": "X = 2\n" };
const IT = "tests/test_it.py";
const ini = (lines) => ({ "pytest.ini": `[pytest]\n${lines}\n` });

async function selectedAfter(t, files, change = EDIT) {
  const repo = createRepo(t, { ...PROJECT, ...files });
  repo.write(change);
  return affectedFiles(repo);
}

test("each way to reach a module selects the test that uses it, and no other", async (t) => {
  const ways = {
    attribute: "import app as shop\ndef test(): shop.core.X\n",
    code_in_a_string: 'CODE = "import os\\nfrom app import core"\n',
    computed_import: "def test(name): __import__(name)\n",
    computed_leaf: 'def test(name): import_module(f"app.{name.lower()}")\n',
    computed_suffix: 'def test(name): import_module("app.co" + name)\n',
    entry_point_string: 'TARGET = "app.core:main"\n',
    file_name: 'def test(): open(ROOT / "core.py")\n',
    folder_name: 'def test(): lint("app")\n',
    framework: "from alembic import command\n",
    process: 'from subprocess import run\ndef test(): run(["shop"])\n',
    settings_file: 'def test(): build("pipeline.yaml")\n',
    star: "from facade import *\n",
    syntax_error: "def broken(:\nimport app.core\n",
    too_dense: `DATA = """${'a"'.repeat(4_000_000)} """\nimport app.core\n`,
    too_large: `${"#".repeat(9 * 2 ** 20)}\n`,
  };
  const harmless = {
    comment: "# import app.core\n",
    named_import: 'def test(): import_module("json")\n',
    separator: 'def test(): "1.2".split(".")\n',
  };
  const files = Object.entries({ ...ways, ...harmless }).map(([name, text]) => [
    `tests/test_${name}.py`,
    text,
  ]);

  const selected = await selectedAfter(t, {
    ...Object.fromEntries(files),
    "pipeline.yaml": "step: app.core.Step\n",
    "facade/__init__.py": '__all__ = ["part"]\n',
    "facade/part.py": "import app.core\n",
  });

  expect(selected).toEqual(Object.keys(ways).map((name) => `tests/test_${name}.py`));
});

test.for([
  ["a plugin in addopts", ini("addopts = -p app.core")],
  ["a warning class in the settings", ini("filterwarnings = error::app.core.Old")],
  ["Django's settings", ini("DJANGO_SETTINGS_MODULE = site_settings")],
  ["a test that imports Django", { [IT]: "from django.test import Client\n" }],
  [
    "an entry point in pyproject.toml",
    { "pyproject.toml": '[project.entry-points.pytest11]\nshop = "app.core"\n' },
  ],
  [
    "an entry point in setup.py",
    { "setup.py": 'setup(entry_points={"x": ["shop = app.core:Y"]})\n' },
  ],
  [
    "a hook for the whole run",
    {
      [IT]: "",
      "tests/sub/test_sub.py": "",
      "tests/sub/conftest.py": "import app.core\ndef pytest_configure(): pass\n",
    },
  ],
  ["a collector of other files", { "conftest.py": "def pytest_collect_file(parent): pass\n" }],
  ["an option that collects other files", ini("addopts = --nbval")],
  ["a conftest with no tests below it", { "tools/conftest.py": "import app.core\n" }],
  ["Cython code", { "app/fast.pyx": "import app.core\n" }],
])("everything runs when a module may be loaded by %s", async ([, files], t) => {
  expect(await selectedAfter(t, files)).toBe("all");
});

test.for([
  [
    "a registry that the changed module fills",
    {
      "app/registry.py": "",
      "app/core.py": "from .registry import command\n@command\ndef go(): pass\n",
      "tests/test_core.py": "import app.core\n",
      [IT]: "import app.registry\n",
    },
    { "app/core.py": "from .registry import command\n@command\ndef stop(): pass\n" },
    ["tests/test_core.py", IT],
  ],
  [
    "a package's folder that is put on sys.path",
    { [IT]: "import sys\nsys.path.append(HERE)\nimport core\n" },
    EDIT,
    [IT],
  ],
  [
    "a folder that stops being a package",
    { [IT]: "import core\n" },
    { "app/__init__.py": null },
    [IT],
  ],
  [
    "a doctest file",
    { ...ini("addopts = --doctest-glob=*.md"), "guide.md": ">>> import app.core\n" },
    EDIT,
    ["guide.md"],
  ],
  [
    "a file that addopts names",
    { ...ini("addopts = -q checks.py"), "checks.py": "import app.core\n" },
    EDIT,
    ["checks.py"],
  ],
  [
    "a new namesake of a test file",
    {},
    { "unit/test_other.py": "" },
    ["tests/test_other.py", "unit/test_other.py"],
  ],
  ["a document that a test names", { [IT]: 'check("docs")\n' }, { "docs/use.md": "" }, [IT]],
  [
    "a document that a module reads, which is loaded by a computed name",
    { "app/core.py": 'open("PROMPT.md")\n', [IT]: "__import__(name)\n" },
    { "PROMPT.md": "" },
    [IT],
  ],
  [
    "a test that reads the other tests",
    { [IT]: "def test(): Path(__file__).parent.iterdir()\n" },
    { "tests/test_other.py": "" },
    [IT, "tests/test_other.py"],
  ],
  [
    "a test that runs a sample project",
    { [IT]: 'def test(pytester): pytester.copy_example("sample")\n', "tests/sample/test_s.py": "" },
    { "tests/sample/test_s.py": "X = 1\n" },
    ["tests/sample/test_s.py", IT],
  ],
  [
    "a new row of a table, which is no side effect",
    { [IT]: 'import decimal\nROWS = [\n    decimal.Decimal(")"),\n]\n' },
    { [IT]: 'import decimal\nROWS = [\n    decimal.Decimal(")"),\n    decimal.Decimal(2),\n]\n' },
    [IT],
  ],
  [
    "a new argument of a call that alters a library at import",
    { [IT]: "import random\nrandom.seed(\n    1,\n)\n" },
    { [IT]: "import random\nrandom.seed(\n    2,\n)\n" },
    "all",
  ],
  ["a document that nothing names", {}, { "README.md": "", "docs/logo.png": "" }, "none"],
  ["a module that nothing imports", {}, EDIT, "none"],
  ["a deleted test file", { [IT]: "" }, { [IT]: null }, "none"],
  ["prose inside a package", {}, { "app/prompt.md": "" }, "all"],
  ["a build script", {}, { "setup.py": "" }, "all"],
])("selection accounts for %s", async ([, files, change, expected], t) => {
  expect(await selectedAfter(t, files, change)).toEqual(expected);
});

test("the settings add tests that always run, and files that affect none", async (t) => {
  const settings = {
    alwaysRun: ["tests/smoke", "**/test_it.py::test_x", "test_ping*.py"],
    affectsNoTest: ["infra/**"],
  };
  const files = {
    "tests-diet.config.json": JSON.stringify(settings),
    "tests/smoke/test_up.py": "",
    "tests/test_ping.py": "",
    [IT]: "",
  };

  const selected = await selectedAfter(t, files, { "infra/.env.tf": "" });

  expect(selected).toEqual(["tests/smoke/test_up.py", IT, "tests/test_ping.py"]);
});

test("--why gives the chain from the change to the test, or says that there is none", async (t) => {
  const repo = createRepo(t, {
    ...PROJECT,
    "app/cart.py": "from . import core\n",
    "tests/shop/conftest.py": "import app.cart\n",
    "tests/shop/test_cart.py": "",
  });
  repo.write(EDIT);

  const selected = await repo.cli("affected", "--why", "./tests/shop/test_cart.py::test_total");
  const spared = await repo.cli("affected", "--why", "tests/test_other.py");
  const misspelt = await repo.cli("affected", "--why", "tests/test_ohter.py");

  expect(selected.stdout).toBe(`tests/shop/test_cart.py::test_total would run:
  app/core.py changed
  app/cart.py imports app/core.py
  tests/shop/conftest.py imports app/cart.py
  tests/shop/test_cart.py runs under tests/shop/conftest.py
`);
  expect(spared.stdout).toContain("would not run:\n  neither tests/test_other.py nor");
  expect(misspelt.stderr).toContain("does not exist");
});

test("stored facts never outlive an edit, and a damaged store is ignored", async (t) => {
  const repo = createRepo(t, {
    ...PROJECT,
    [IT]: "",
    "tests/helper.py": "",
    "tests/test_other.py": "import helper\n",
  });
  repo.write(EDIT);
  expect(await affectedFiles(repo)).toBe("none");

  repo.commit({ "tests/helper.py": "import app.core\n" });
  repo.write({ "app/core.py": "X = 3\n" });
  expect(await affectedFiles(repo)).toEqual(["tests/test_other.py"]);

  repo.replace(".tests-diet/imports.jsonl", "app.core", "app.none");
  expect(await affectedFiles(repo)).toEqual(["tests/test_other.py"]);
});

test("pytest is not started when nothing is affected", async (t) => {
  const repo = createRepo(t, PROJECT);
  repo.write(EDIT);

  const result = await repo.cli("test", "--python", "no-such-python");

  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^No tests to run: .+\n$/),
  });
});

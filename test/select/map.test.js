import { chmodSync, cpSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { outcomesOf, selectedIn, useOtherRecorder } from "./support.js";

const CALC = "def add(a, b):\n    return a + b\n\n\ndef mul(a, b):\n    return a * b\n";
const PROJECT = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "calc.py": CALC,
  "tests/test_add.py": "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n",
  "tests/test_mul.py": "from calc import mul\n\ndef test_mul():\n    assert mul(2, 3) == 6\n",
};
const [ADD, MUL] = ["tests/test_add.py::test_add", "tests/test_mul.py::test_mul"];

async function recorded(t, files = {}) {
  const repo = createRepo(t, { ...PROJECT, ...files });
  expect((await repo.cli("record")).code).toBe(0);
  return repo;
}

describe.concurrent("the map", () => {
  test("follows local runs, so that each edit is tested once, wherever its lines have moved", async (t) => {
    const repo = await recorded(t);
    repo.replace("calc.py", "    return a + b", "    total = a + b\n\n\n\n\n    return total");
    expect((await outcomesOf(repo, "test")).ran).toEqual([ADD]);
    expect((await outcomesOf(repo, "test")).selection.kind).toBe("none");

    repo.replace("calc.py", "a * b", "b * a");

    expect(await selectedIn(repo)).toEqual([MUL]);
  });

  test("starts pytest once for an edit, and not at all for a comment", async (t) => {
    const repo = await recorded(t, {
      "conftest.py": "import os\nopen(os.environ.get('STARTS', os.devnull), 'a').write('x')\n",
    });
    repo.env.STARTS = join(repo.scratch, "starts");
    repo.replace("calc.py", "def mul", "# A comment.\ndef mul");
    expect((await outcomesOf(repo, "test")).selection.kind).toBe("none");
    expect(existsSync(repo.env.STARTS)).toBe(false);

    repo.replace("calc.py", "a * b", "b * a");

    expect((await outcomesOf(repo, "test")).ran).toEqual([MUL]);
    expect(readFileSync(repo.env.STARTS, "utf8")).toBe("x");
  });

  test("keeps its lines in step when a run follows a change to comments alone", async (t) => {
    const repo = await recorded(t);
    repo.write({
      "calc.py": `# One.\n\n# Two.\n\n${CALC}`,
      "tests/test_new.py": "def test(): pass\n",
    });
    expect((await outcomesOf(repo, "test")).ran).toEqual(["tests/test_new.py::test"]);

    repo.replace("calc.py", "a + b", "b + a");

    expect(await selectedIn(repo)).toEqual([ADD]);
  });

  test("sees that a no-break space at the end of a line keeps a module from loading", async (t) => {
    const repo = await recorded(t);
    repo.replace("calc.py", "a + b", "a + b\u00a0");

    expect((await outcomesOf(repo, "test")).failed).toEqual([
      "tests/test_add.py",
      "tests/test_mul.py",
    ]);
  });

  test("runs every importer of a module that has a syntax error in a new function", async (t) => {
    const repo = await recorded(t);
    repo.write({ "calc.py": `${CALC}\n\ndef div(a, b):\n    return a // // b\n` });

    expect(await selectedIn(repo)).toEqual([ADD, MUL]);
  });

  test("remembers what filled a cache after the test that did so has stopped using it", async (t) => {
    const repo = await recorded(t, {
      "rates.py":
        "from functools import cache\nfrom calc import mul\n@cache\ndef rate(n):\n    return mul(n, 3) if n else 0\n",
      "tests/test_rates.py":
        "from rates import rate\ndef test_fills(): assert rate(2)\ndef test_zero(): assert rate(0) == 0\ndef test_hits(): assert rate(2) == 6\n",
    });
    repo.replace("tests/test_rates.py", "assert rate(2)\n", "assert rate\n");
    expect((await outcomesOf(repo, "test")).ran).toEqual(["tests/test_rates.py::test_fills"]);

    repo.replace("calc.py", "a * b", "a + b");

    expect((await outcomesOf(repo, "test")).failed).toEqual([
      MUL,
      "tests/test_rates.py::test_hits",
    ]);
  });

  test("keeps what an unchanged test file sets for the process from selecting everything", async (t) => {
    const repo = await recorded(t, {
      "tests/test_env.py":
        'import os\nfrom calc import mul\nos.environ["SIX"] = str(mul(2, 3))\ndef test(): pass\n',
      "tests/test_six.py": 'import os\ndef test(): assert os.environ["SIX"] == "6"\n',
    });
    repo.replace("calc.py", "a * b", "a + b");

    expect(await selectedIn(repo)).toEqual([
      "tests/test_env.py::test",
      MUL,
      "tests/test_six.py::test",
    ]);
  });

  test("keeps a failing test, and a file that cannot be collected, due until they pass", async (t) => {
    const repo = await recorded(t);
    repo.replace("calc.py", "a + b", "a - b");
    repo.write({ "tests/test_new.py": "import absent\n" });
    await repo.cli("test");

    expect((await outcomesOf(repo, "test")).failed).toEqual([ADD, "tests/test_new.py"]);
  });

  test("keeps a run red that a hook fails, however often it is repeated", async (t) => {
    const repo = await recorded(t, {
      "conftest.py": "def pytest_sessionfinish(session):\n    pass\n",
    });
    repo.replace("conftest.py", "pass", "session.exitstatus = 1");

    expect([(await repo.cli("test")).code, (await repo.cli("test")).code]).toEqual([1, 1]);
  });

  test.for([["-x"], ["-k", "add"]])(
    "does not move on after a run that %s cut short",
    async (args, t) => {
      const repo = await recorded(t);
      repo.write({ "calc.py": CALC.replace("+", "-").replace("*", "/") });
      expect((await outcomesOf(repo, "test", "--", ...args)).ran).toEqual([ADD]);

      expect(await selectedIn(repo)).toEqual([ADD, MUL]);
    },
  );

  test("does not move on after pytest is killed", async (t) => {
    const repo = await recorded(t);
    repo.write({
      "calc.py": `import os\n${CALC.replace("a + b", "os._exit(0)").replace("*", "/")}`,
    });
    expect((await repo.cli("test")).code).toBe(1);

    expect(await selectedIn(repo)).toEqual([ADD, MUL]);
  });

  test("takes a file that changed during the run as unknown", async (t) => {
    const editor = 'def test_edit():\n    open("calc.py", "a").write("add = mul\\n")\n';
    const repo = await recorded(t, { "tests/test_zedit.py": editor });

    expect(await selectedIn(repo)).toEqual(expect.arrayContaining([ADD, MUL]));
  });

  test("is said to be missing after a recording that could not store one", async (t) => {
    const { code, stderr } = await createRepo(t, PROJECT).cli("record", "--", "--lf");

    expect([code, stderr]).toEqual([0, expect.stringContaining("No map was stored")]);
  });

  test("is passed over when it is damaged", async (t) => {
    const repo = await recorded(t);
    repo.write({
      ".tests-diet/map.bin": readFileSync(join(repo.root, ".tests-diet/map.bin")).subarray(0, 200),
    });
    repo.replace("calc.py", "a * b", "a ** b");

    const { failed, selection } = await outcomesOf(repo, "test");

    expect([failed, selection.basis]).toEqual([[MUL], "static graph"]);
  });

  test("serves a shallow clone at another path, a hundred commits on", async (t) => {
    const origin = await recorded(t);
    for (let count = 1; count <= 100; count++) {
      origin.write({
        "calc.py": `${"# Line\n".repeat(count)}${CALC.replace("a * b", `a * b + ${count}`)}`,
      });
      origin.git("commit", "--all", "--message=next");
    }
    origin.git("clone", "--depth=1", pathToFileURL(origin.root).href, "../elsewhere");
    cpSync(join(origin.root, ".tests-diet"), join(origin.scratch, "elsewhere/.tests-diet"), {
      recursive: true,
    });

    expect(await selectedIn(origin, "--root", "../elsewhere")).toEqual([MUL]);
  });

  test("builds up from selected runs, with the static graph for the files that it lacks", async (t) => {
    const repo = createRepo(t, {
      ...PROJECT,
      "words.py": "A = 1\n",
      "tests/test_words.py": "import words\ndef test(): assert words.A == 1\n",
    });
    repo.replace("calc.py", "a + b", "b + a");
    expect((await outcomesOf(repo, "test")).ran).toEqual([ADD, MUL]);

    repo.replace("calc.py", "a * b", "b * a");
    repo.write({ "words.py": "A = 2\n" });

    expect((await outcomesOf(repo, "test")).ran).toEqual([MUL, "tests/test_words.py::test"]);
  });

  test("survives one run with other arguments, for which everything runs", async (t) => {
    const repo = await recorded(t);

    expect((await outcomesOf(repo, "test", "--", "-W", "error")).ran).toEqual([ADD, MUL]);
    expect(await selectedIn(repo)).toEqual([]);
  });

  test("is recorded and kept fresh under a filter that is always there", async (t) => {
    const repo = createRepo(t, PROJECT);
    repo.env.PYTEST_ADDOPTS += ` --deselect ${MUL}`;
    await repo.cli("record");
    repo.write({ "calc.py": CALC.replace("a + b", "b + a").replace("*", "/") });

    expect((await outcomesOf(repo, "test")).ran).toEqual([ADD]);
    expect(await selectedIn(repo)).toEqual([]);
  });

  test("never holds the text of an ignored file, yet sees it change", async (t) => {
    const repo = await recorded(t, {
      ".gitignore": "local.py\n",
      "local.py": 'from calc import RATE\nKEY = "hunter2"\ndef rate(): return RATE\n',
      "calc.py": `RATE = 1\n${CALC}`,
      "tests/test_local.py": "from local import rate\ndef test(): assert rate() == 1\n",
    });
    expect(
      gunzipSync(readFileSync(join(repo.root, ".tests-diet/map.bin"))).toString(),
    ).not.toContain("hunter2");

    repo.replace("calc.py", "RATE = 1", "RATE = 2");
    expect(await selectedIn(repo)).toEqual(["tests/test_local.py::test"]);
    repo.git("restore", "calc.py");
    repo.replace("local.py", "return RATE", "return 0");
    expect(await selectedIn(repo)).toEqual(["tests/test_local.py::test"]);
  });

  test("runs the rows whose ids differ from run to run", async (t) => {
    const random =
      'import os, pytest\nfrom calc import mul\n@pytest.mark.parametrize("n", [2], ids=[os.urandom(8).hex()])\ndef test(n): assert mul(n, 3) == 6\n';
    const repo = await recorded(t, { "tests/test_mul.py": random });
    repo.replace("calc.py", "a * b", "a + b");

    expect((await outcomesOf(repo, "test")).failed).toEqual([
      expect.stringMatching(/^tests\/test_mul.py::test\[/),
    ]);
  });

  test("explains a chain from the changed line, and why another test is left out", async (t) => {
    const repo = await recorded(t, {
      "calc.py": `ZERO = 0\n${CALC.replace("a + b", "a + b + ZERO")}`,
    });
    repo.replace("calc.py", "ZERO = 0", "ZERO = 1");

    expect((await repo.cli("affected", "--why", ADD)).stdout).toMatch(
      /calc.py:1 .*\n.*ZERO in calc.py\n.*calc.py:3 uses ZERO/,
    );
    expect((await repo.cli("affected", "--why", MUL)).stdout).toContain("ran no changed statement");
  });

  test.skipIf(process.platform === "win32")("sees a script lose its right to run", async (t) => {
    const repo = createRepo(t, {
      ...PROJECT,
      "tests/test_run.py": 'import subprocess\ndef test(): subprocess.check_call(["./run.sh"])\n',
      "run.sh": "#!/bin/sh\n",
    });
    chmodSync(join(repo.root, "run.sh"), 0o755);
    repo.commit();
    await repo.cli("record");
    chmodSync(join(repo.root, "run.sh"), 0o644);

    expect((await outcomesOf(repo, "test")).failed).toEqual(["tests/test_run.py::test"]);
  });

  test("is not blinded by a plugin that asks git for a label, but is by the project's own hook", async (t) => {
    const asks =
      'import subprocess\ndef pytest_configure(): subprocess.run(["git", "log", "-1"])\n';
    const selectedWith = async (files, plugin) => {
      const repo = createRepo(t, { ...PROJECT, ...files });
      writeFileSync(join(repo.scratch, "labeller.py"), asks);
      Object.assign(repo.env, { PYTHONPATH: repo.scratch, PYTEST_PLUGINS: plugin });
      await repo.cli("record");
      repo.replace("calc.py", "a * b", "b * a");
      return selectedIn(repo);
    };

    expect(await selectedWith({}, "labeller")).toEqual([MUL]);
    expect(await selectedWith({ "conftest.py": asks }, "")).toBe("all");
  });

  test("reruns only the file that starts a program as it is imported", async (t) => {
    const repo = await recorded(t, {
      "tests/test_tool.py": 'import os\nos.system("exit")\ndef test(): pass\n',
    });
    repo.replace("calc.py", "a * b", "b * a");

    expect(await selectedIn(repo)).toEqual([MUL, "tests/test_tool.py::test"]);
  });

  test("is outdated by another interpreter", async (t) => {
    const repo = await recorded(t);
    useOtherRecorder(t, repo);

    expect((await repo.cli("affected")).stdout).toMatch(/All tests .*recorded on cpython/);
  });
});

describe.concurrent("a changed file that no test was seen to touch", () => {
  test("runs everything, unless it is of a kind that no test run depends on", async (t) => {
    const repo = await recorded(t);
    const expected = {
      "uv.lock": "all",
      "native/speed.c": "all",
      ".github/workflows/ci.yml": "all",
      ".github/workflows/stale.yml": [],
      "examples/app/requirements.txt": [],
      "docs/guide.md": [],
      "scripts/release.py": [],
    };
    const selected = {};
    for (const path of Object.keys(expected)) {
      repo.write({ [path]: path.includes("stale") ? "# Closes old issues.\n" : "# For pytest.\n" });
      selected[path] = await selectedIn(repo);
      repo.write({ [path]: null });
    }

    expect(selected).toEqual(expected);
  });

  test("runs the readers of package metadata if it is pyproject.toml's version", async (t) => {
    const repo = await recorded(t, {
      "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n',
      "tests/test_about.py":
        'from importlib import metadata\ndef test(): assert metadata.version("pytest")\n',
    });
    repo.replace("pyproject.toml", '"1"', '"2"');

    expect(await selectedIn(repo)).toEqual(["tests/test_about.py::test"]);
  });

  test("runs everything if it is pyproject.toml, unless only a linter's table changed", async (t) => {
    const repo = await recorded(t, { "pyproject.toml": '[project]\nname = "calc"\n' });
    repo.write({ "pyproject.toml": '[project]\nname = "calc"\n[tool.ruff]\nfix = true\n' });
    expect(await selectedIn(repo)).toEqual([]);

    repo.replace("pyproject.toml", "[tool.ruff]", 'dependencies = ["x"]\n[tool.ruff]');

    expect(await selectedIn(repo)).toBe("all");
  });
});

describe.concurrent("installed packages", () => {
  /** A site folder on PYTHONPATH, outside the repository, with these distributions. */
  function install(repo, name, version, files = {}) {
    const site = "../site-packages";
    const info = `${site}/${name}-${version}.dist-info`;
    repo.write({
      [`${site}/${name}/__init__.py`]: files.code ?? "",
      [`${info}/RECORD`]: `${name}/__init__.py,,\n`,
      [`${info}/METADATA`]: `Name: ${name}\nVersion: ${version}\n${files.metadata ?? ""}`,
      [`${info}/entry_points.txt`]: files.entryPoints ?? "",
    });
    repo.env.PYTHONPATH = join(repo.root, site);
    return (next) =>
      renameSync(join(repo.root, info), join(repo.root, info.replace(version, next)));
  }

  test("an upgrade reruns what can reach it, a new package nothing, and a new plugin everything", async (t) => {
    const repo = createRepo(t, {
      ...PROJECT,
      "tests/test_web.py": "import outer\ndef test(): assert outer\n",
    });
    const upgrade = install(repo, "inner", "1.0");
    install(repo, "outer", "1.0", { code: "import inner\n", metadata: "Requires-Dist: inner\n" });
    await repo.cli("record");

    install(repo, "stranger", "1.0");
    expect(await selectedIn(repo)).toEqual([]);
    upgrade("2.0");
    expect(await selectedIn(repo)).toEqual(["tests/test_web.py::test"]);
    install(repo, "helper", "1.0", { entryPoints: "[pytest11]\nhelper = helper\n" });
    expect(await selectedIn(repo)).toBe("all");
  });

  test("a stray package that is called tests is not taken for a copy of the project's", async (t) => {
    const repo = createRepo(t, { ...PROJECT, "tests/__init__.py": "" });
    install(repo, "tests", "1.0", { code: "# Another project's.\n" });
    await repo.cli("record");

    expect(await selectedIn(repo)).toEqual([]);
  });

  test("a copy of the project's own package stands for its source, but only once it is up to date", async (t) => {
    const tests =
      "from shop import add, mul\ndef test_add(): assert add(2, 3) == 5\ndef test_mul(): assert mul(2, 3) == 6\n";
    const repo = createRepo(t, { "src/shop/__init__.py": CALC, "tests/test_shop.py": tests });
    install(repo, "shop", "1.0", { code: CALC });
    await repo.cli("record");
    const code = repo.replace("src/shop/__init__.py", "a + b", "a - b");
    expect(await outcomesOf(repo, "test")).toMatchObject({
      ran: ["tests/test_shop.py::test_add"],
      failed: [],
    });

    install(repo, "shop", "1.0", { code });

    expect((await outcomesOf(repo, "test")).failed).toEqual(["tests/test_shop.py::test_add"]);
  });
});

test("a project in a monorepo follows a namespace package in a folder beside it", async (t) => {
  const repo = createRepo(t, {
    "libs/acme/rates.py": "VAT = 20\nTIP = 5\n",
    "shop/pytest.ini": "[pytest]\npythonpath = ../libs\n",
    "shop/test_shop.py":
      "from acme import rates\ndef test_vat(): assert rates.VAT == 20\ndef test_tip(): assert rates.TIP == 5\n",
  });
  await repo.cli("record", "--root", "shop");
  repo.replace("libs/acme/rates.py", "20", "21");

  expect(await selectedIn(repo, "--root", "shop")).toEqual(["test_shop.py::test_vat"]);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { passing, testReport } from "../support/test-report.js";

const EVERY_OUTCOME = `import unittest
import pytest

@pytest.fixture
def bad_setup():
    raise OSError("no database")

@pytest.fixture
def bad_teardown():
    yield
    raise OSError("cannot clean up")

def test_passes(): assert True
def test_fails(): assert 1 + 1 == 3
def test_setup(bad_setup): pass
def test_teardown(bad_teardown): pass
def test_skips(): pytest.skip("later")

@pytest.mark.xfail
def test_expected(): assert False

@pytest.mark.xfail(strict=True)
def test_strict(): pass

@pytest.mark.xdist_group("slow")
def test_grouped(): pass

class TestRows(unittest.TestCase):
    def test_rows(self):
        for row in (1, 2):
            with self.subTest(row=row):
                self.assertEqual(row, 2)
`;

test.for([[[]], [["-n", "2", "--dist", "loadgroup"]]])(
  "every kind of outcome is reported once, with arguments %j",
  async ([args], t) => {
    const repo = createRepo(t, { "test_all.py": EVERY_OUTCOME, "test_broken.py": "import gone\n" });

    const { code, outcomes, run } = await testReport(repo, "--all", "--", ...args);

    expect(code).toBe(1);
    expect(run.results).toHaveLength(9);
    expect(outcomes).toEqual({
      "test_all.py::test_passes": "passed",
      "test_all.py::test_fails": "failed",
      "test_all.py::test_setup": "failed",
      "test_all.py::test_teardown": "failed",
      "test_all.py::test_skips": "skipped",
      "test_all.py::test_expected": "skipped",
      "test_all.py::test_strict": "failed",
      "test_all.py::test_grouped": "passed",
      "test_all.py::TestRows::test_rows": "failed",
    });
    expect(run.collectionErrors).toMatchObject([
      {
        path: "test_broken.py",
        failure: { message: "ModuleNotFoundError: No module named 'gone'" },
      },
    ]);
  },
);

test("a conftest that cannot be imported is a failure, with its place", async (t) => {
  const repo = createRepo(t, {
    "app.py": "def broken(:\n",
    "conftest.py": "import app\n",
    "test_a.py": passing("test_a"),
  });

  const { code, stdout } = await repo.cli("test", "--all");

  expect(code).toBe(1);
  expect(stdout).toMatch(/FAILED conftest\.py .*\n {2}SyntaxError: .*\n {2}at app\.py:1/);
});

test.for([
  ["an unknown option", { "pytest.ini": "[pytest]\naddopts = --nope\n" }, "unrecognized arguments"],
  ["a hook that raises", { "conftest.py": "def pytest_runtestloop():\n    1 / 0\n" }, "ZeroDiv"],
  [
    "a hook that runs nothing",
    { "conftest.py": "def pytest_runtestloop():\n    return 1\n" },
    "did not run",
  ],
  ["a suite with no tests", { "test_a.py": "" }, "found no tests"],
  ["a conftest that exits", { "conftest.py": "import os\nos._exit(0)\n" }, "without finishing"],
])("%s leaves the run incomplete", async ([, files, message], t) => {
  const repo = createRepo(t, { "test_a.py": passing("test_a"), ...files });

  const { code, stderr } = await repo.cli("test", "--all");

  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

test("a missing Python and a missing pytest each get one message", async (t) => {
  const repo = createRepo(t, { "test_a.py": passing("test_a") });
  const missing = await repo.cli("test", "--all", "--python", join(repo.scratch, "nowhere"));
  await repo.run("python", "-m", "venv", "--without-pip", ".venv");

  const bare = await repo.cli("test", "--all");

  expect([missing.code, bare.code]).toEqual([2, 2]);
  expect(missing.stderr).toMatch(/^tests-diet: Could not start .*nowhere.*--python.*\n$/);
  expect(bare.stderr).toMatch(/^tests-diet: pytest is not installed for .*\.venv.*\n$/);
});

test("a coverage threshold binds a full run, but not a part of the suite", async (t) => {
  const repo = createRepo(t, {
    "pytest.ini": "[pytest]\naddopts = --cov=lib\n",
    ".coveragerc": "[report]\nfail_under = 100\n",
    "lib/__init__.py": "def unused():\n    return 1\n",
    "test_a.py": `import lib\n${passing("test_a")}`,
    "test_b.py": passing("test_b"),
  });
  repo.write({ "test_a.py": `import lib\n${passing("test_new")}` });

  const part = await testReport(repo);
  const whole = await testReport(repo, "--all");

  expect([part.code, whole.code]).toEqual([0, 1]);
  expect(whole.run.problem).toContain("Required test coverage of 100.0% not reached");
});

test("JUnit XML holds every case, and stays well-formed whatever a test says", async (t) => {
  const repo = createRepo(t, {
    "test_broken.py": "import gone\n",
    "unit/test_a.py": `import pytest
class TestA:
    @pytest.mark.parametrize("text", ['<a href="x::y">'])
    def test_odd(self, text):
        raise ValueError("]]> & \\x00 \\ud800")
def test_skips(): pytest.skip()
${passing("test_passes")}`,
  });
  await repo.cli("test", "--all", "--junit", "out/junit.xml");

  const { stdout } = await repo.run(
    "python",
    "-c",
    `import json, xml.etree.ElementTree as xml
cases = xml.parse("out/junit.xml").iter("testcase")
print(json.dumps([[c.get("classname"), c.get("name"), *(e.tag for e in c)] for c in cases]))`,
  );

  expect(JSON.parse(stdout)).toEqual([
    ["test_broken", "test_broken.py", "error"],
    ["unit.test_a.TestA", 'test_odd[<a href="x::y">]', "failure"],
    ["unit.test_a", "test_skips", "skipped"],
    ["unit.test_a", "test_passes"],
  ]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { pytestConfigOf } from "../../src/languages/python/codebase/codebase.ts";
import { discoverPytest } from "../../src/languages/python/discover.ts";
import { createRepo } from "../support/repo.js";
import { auditOf, IMPORTS, py, treeOf } from "./support.js";

const discover = (files) => discoverPytest(treeOf(files), pytestConfigOf(treeOf(files)));

const AWKWARD = {
  "pytest.ini": py`
    [pytest]
    pythonpath = .
    python_files = test_*.py check_*.py
    python_classes = Test *Suite
    python_functions = test it_*
    norecursedirs = old
  `,
  "conftest.py":
    'collect_ignore = ["tests/test_ignored.py"]\ncollect_ignore_glob = ["*_draft.py"]\n',
  "tests/test_ignored.py": "def test_a(): pass\n",
  "tests/test_a_draft.py": "def test_a(): pass\n",
  "tests/old/test_old.py": "def test_a(): pass\n",
  "tests/test_off.py": "__test__ = False\ndef test_a(): pass\n",
  "tests/__init__.py": "",
  "tests/contract.py": py`
    import abc, unittest
    class Contract:
        def test_inherited(self): pass
        def test_overridden(self): pass
        def test_switched_off(self): pass
    class TestAbstract(abc.ABC):
        @abc.abstractmethod
        def make(self): ...
        def test_made(self): pass
    class Imported(unittest.TestCase):
        def test_imported(self): pass
    def test_shared(): pass
  `,
  "tests/check_star.py": "from tests.contract import *\n",
  "tests/test_shapes.py": py`
    import sys, unittest as ut
    import pytest
    from pytest import fixture
    from . import contract
    from .contract import Imported, TestAbstract, test_shared as test_renamed

    async def testWithoutUnderscore(): pass
    def it_has_a_pattern(): pass
    @pytest.mark.parametrize("n", [1, 2])
    def test_rows(n): pass
    @fixture
    def test_data(): pass
    def helper():
        def test_inner(): pass
    def marked(): pass
    marked.__test__ = True
    def test_unmarked(): pass
    test_unmarked.__test__ = False
    def test_deleted(): pass
    del test_deleted
    def test_wrapped(): pass
    test_wrapped = pytest.mark.filterwarnings("error")(test_wrapped)
    test_alias = it_has_a_pattern
    if sys.version_info >= (3,):
        def test_conditional(): pass
    if __name__ == "__main__":
        def test_in_script(): pass

    class TestOuter(contract.Contract):
        test_switched_off = None
        def test_overridden(self): pass
        @staticmethod
        def test_static(): pass
        class TestInner:
            def test_deep(self): pass
    class ChildSuite(TestOuter): pass
    class TestConcrete(TestAbstract):
        def make(self): pass
    class TestBuilt:
        def __init__(self): pass
        def test_never(self): pass
    class TestBuiltChild(TestBuilt): pass
    class TestBase:
        __test__ = False
        def test_base(self): pass
    class Enabled(TestBase):
        __test__ = True
    class Legacy(ut.TestCase):
        def testCamel(self): pass
        def it_is_not_for_unittest(self): pass
    class Single(ut.TestCase):
        def runTest(self): pass
  `,
};

test("discovers exactly the tests that pytest collects", async (t) => {
  const { stdout } = await createRepo(t, AWKWARD).pytest("--collect-only", "-q", "-W", "ignore");
  const collected = new Set(stdout.match(/^tests\/\S+?::[\w:]+/gm));

  const files = await discover(AWKWARD);

  const ids = files.flatMap(({ cases }) =>
    cases.flatMap(({ id, collectedAs }) => collectedAs ?? id),
  );
  expect(collected.size).toBeGreaterThan(20);
  expect(ids.sort()).toEqual([...collected].sort());
});

test("a test spans its decorators and not the comments after it, and keeps its hash when moved", async () => {
  const source = "@pytest.mark.slow\ndef test_a():\n    assert 1\n    # later\n\n# next\n";
  const [[plain], [moved]] = await Promise.all(
    [source, `\uFEFF# 𝒳\n\n${source}`.replaceAll("\n", "\r\n")].map(
      async (text) => (await discover({ "test_a.py": text }))[0].cases,
    ),
  );

  expect(source.slice(plain.span.start, plain.span.end)).toBe(
    "@pytest.mark.slow\ndef test_a():\n    assert 1",
  );
  expect(moved).toMatchObject({ startLine: 3, endLine: 5, hash: plain.hash });
});

test.for([
  ["a syntax error", "def test_b(:\n"],
  ["nesting past the limit", `x = ${"[".repeat(5000)}${"]".repeat(5000)}\n`],
])("a file with %s gets a notice and no findings", async ([, damage]) => {
  const report = await auditOf(
    `def test_real():\n    assert fee(1)\ndef test_a():\n    pass\n${damage}`,
  );

  expect(report.findings).toEqual([]);
  expect(report.notices.map(({ category }) => category)).toEqual(["unreadable"]);
});

test("reports files without tests, near copies, strays and classes that pytest passes over", async () => {
  const tests = ["fee(1) == 3", 'slug("A")', "Cart().items == []"]
    .map((check, n) => `def test_${n}(db):\n    assert ${check}\n`)
    .join("");

  const { notices } = await auditOf({
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "scripts/test_by_hand.py": "print(1)\n",
    "tests/test_a.py": IMPORTS + tests,
    "tests/test_b.py": `${IMPORTS}from test_helpers import db\n${tests}`,
    "tests/test_built.py":
      "from shop import pigeon\nclass TestIt:\n    def __init__(self): ...\n    def test_it(self): ...\n",
    "tests/test_helpers.py": `${IMPORTS}@pytest.fixture\ndef db(): ...\n`,
  });

  expect(notices.map(({ path, category }) => `${path} ${category}`).sort()).toEqual([
    "scripts/test_by_hand.py outside-suite",
    "tests/test_b.py near-identical",
    "tests/test_built.py class-not-collected",
    "tests/test_built.py import-gone",
    "tests/test_built.py no-tests",
  ]);
});

test("any shuffle of a test file's lines is audited without a crash", async () => {
  const lines = [
    AWKWARD["tests/test_shapes.py"],
    "from tests.test_shapes import *\nclass TestLoop(TestLoop): pass\na = b\nb = a\nclass TestA(a): pass",
  ]
    .join("\n")
    .split(/\n(?! )/);
  const shuffled = fc.shuffledSubarray(lines).map((some) => `${some.join("\n")}\n`);

  await fc.assert(
    fc.asyncProperty(shuffled, async (text) => {
      const { findings } = await auditOf({ ...AWKWARD, "tests/test_shapes.py": text });
      expect(new Set(findings.map(({ id }) => id)).size).toBe(findings.length);
    }),
    { seed: 4, numRuns: 60 },
  );
});

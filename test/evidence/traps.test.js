import { afterAll, beforeAll, expect, test } from "vitest";
import { auditDropping } from "../support/graded-audit.js";
import { createRepo } from "../support/repo.js";

// Each `test_drop_` test also repeats what `test_double` checks, so it would be `measured` if the
// mutants missed the one thing that it alone protects.
const PROJECT = {
  "tests-diet.config.json": '{"evidenceSeconds": 120}',
  ".gitignore": "__pycache__\n.pytest_cache\n",
  "pytest.ini": "[pytest]\nmarkers = slow\naddopts = -m 'not slow'\n",
  "precious.txt": "irreplaceable\n",
  "late.py": "def triple(n):\n    return n * 3\n",
  "shop.py": `import functools
import os

RATES = {"light": 3, "heavy": 7}
_squares = {}


def double(n):
    return n * 2


def rate(kind):
    return RATES[kind]


def pad(text, width=4):
    return text.ljust(width)


def square(n):
    if n not in _squares:
        _squares[n] = n**2
    return _squares[n]


@functools.cache
def limit():
    return 40


WARM = limit()


def plus_tax(function):
    def wrapper(n):
        return function(n) + 5

    return wrapper


@plus_tax
def price(n):
    return n


def stock():
    return [11]


def half(n):
    return n // 2


def third(n):
    return n // 3


def countdown(n):
    while n > 0:
        n -= 1
    return n


def purge(path, dry_run):
    if not dry_run:
        os.remove(path)
    return path
`,
  "test_shop.py": `import os
from pathlib import Path

import pytest

from shop import *

SEEN = []


@pytest.fixture(scope="session")
def shelf():
    return stock()


def test_double(shelf):
    SEEN.append(shelf)
    assert double(4) == 8
    assert rate("light") == 3
    assert pad("a", 2) == "a "
    assert countdown(3) == 0
    assert purge("precious.txt", True) == "precious.txt"
    import late

    for unchecked in (square, price, late.triple, half, third):
        unchecked(6)
    limit()


def test_needs_leftovers():
    assert SEEN
    third(9)


def test_flaky(tmp_path):
    half(8)
    runs = Path(os.environ.get("TESTS_DIET_SCRATCH", tmp_path), "runs")
    runs.write_text((runs.read_text() if runs.exists() else "") + ".")
    assert len(runs.read_text()) % 2 == 1


def test_drop_redundant():
    assert double(5) == 10
    assert countdown(2) == 0


def test_drop_other_platform():
    assert double(16) == 32
    if os.name == "java":
        assert double(-1) == -2


@pytest.mark.parametrize("n", [17, pytest.param(-17, marks=pytest.mark.slow)])
def test_drop_deselected_row(n):
    assert double(n) == n + n


def test_drop_dry_run():
    assert purge("precious.txt", dry_run=True).endswith(".txt")


def test_drop_constant():
    assert (double(6), rate("heavy")) == (12, 7)


def test_drop_default():
    assert [double(7), pad("a")] == [14, "a   "]


def test_drop_cached():
    assert double(8) + square(6) == 52


def test_drop_cached_at_import():
    assert double(9) + limit() == 58


def test_drop_closure():
    assert double(price(1)) == 12


def test_drop_shared_fixture(shelf):
    assert double(shelf[0]) == 22


def test_drop_late_import():
    from late import triple

    assert double(triple(5)) == 30


def test_drop_flaky_witness():
    assert half(double(12)) == 12


def test_drop_dependent_witness():
    assert third(double(15)) - 10 == 0
`,
};

const cleanUps = [];
const t = { onTestFinished: (cleanUp) => cleanUps.push(cleanUp) };
let repo;
let findings;

beforeAll(async () => {
  repo = createRepo(t, PROJECT);
  findings = await auditDropping(t, repo, (id) => id.includes("::test_drop_"));
});

afterAll(() => {
  for (const cleanUp of cleanUps) cleanUp();
});

test("a test whose work another does is measured, though some of its mutants hang", () => {
  expect(findings.test_drop_redundant).toMatchObject({
    grade: "measured",
    reliesOn: [{ test: "test_shop.py::test_double" }],
  });
});

test.for([
  ["constant", "RATES ="],
  ["default", "width=4"],
  ["cached", "_squares[n]"],
  ["cached_at_import", "return 40"],
  ["closure", "function(n) + 5"],
  ["shared_fixture", "return [11]"],
  ["late_import", "n * 3"],
])("the only check of a value is lossy to delete: %s", ([name, line]) => {
  const { grade, evidence } = findings[`test_drop_${name}`];

  expect(grade, evidence.summary).toBe("lossy");
  expect(evidence.onlyKills[0].before).toContain(line);
});

test.for(["flaky_witness", "dependent_witness"])("a %s vouches for nothing", (name) => {
  const { grade, evidence } = findings[`test_drop_${name}`];

  expect(grade).toBe("judged");
  expect(evidence.summary).toMatch(/^No test that stays as it is was seen to catch .*n \/\/ [23]/);
});

test.for([
  ["other_platform", "a check that does not run here"],
  ["deselected_row", "some of its rows are deselected"],
])("a test that runs only in part is not measured: %s", ([name, why]) => {
  expect(findings[`test_drop_${name}`]).toMatchObject({
    grade: "judged",
    evidence: { summary: expect.stringContaining(why) },
  });
});

test("a mutant that would delete the user's file is stopped, and nothing in the tree changes", () => {
  expect(findings.test_drop_dry_run.evidence.mutantsKilled).toBeGreaterThan(0);
  expect(repo.git("status", "--porcelain")).toBe("");
});

import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { categoriesOf, IMPORTS, projectOf, py } from "./support.js";

const it = (body, name = "test_it") => `def ${name}(m):\n    ${body.replaceAll("\n", "\n    ")}\n`;
const attempt = (body, errors, handler) => `try:\n    ${body}\nexcept${errors}:\n    ${handler}`;

const FLAWED = {
  "cannot-fail": [
    'assert "fee(9) == 3"',
    'assert f"fee is {fee(9)}"',
    "assert fee(9) == 3 or 7",
    'assert 0 <= len(slug("a"))',
    "x = fee(9)\nassert x is None or x is not None",
    "x = fee(9)\nassert x == x",
    "assert fee(9) == fee(9)",
    "assert isinstance(fee(9), object)",
    "assert (fee(g) == 3 for g in (1, 9))",
    "assert [fee(g) == 3 for g in (1, 9)]",
    "fee(9)\nassert True",
    "m.assertTrue(fee(9), 3)",
  ],
  "missing-assert": [
    'fee(9) == 3, "light"',
    "isinstance(fee(9), int)",
    "if fee(9) != 3:\n    return False",
    "pytest.raises(ValueError)\nfee(9)",
  ],
  "swallowed-failure": [
    attempt("assert fee(9) == 3", " AssertionError", "pass"),
    attempt("assert fee(9) == 3", " Exception as e", "print(e)"),
    attempt("assert fee(9) == 3", " Exception", 'pytest.skip("broken")'),
    attempt("fee(0)\n    assert False", "", "pass"),
    attempt("fee(0)", " ValueError", "pass"),
    attempt("fee(0)", " ValueError as e", 'assert "positive" in str(e)'),
    "with pytest.raises(Exception):\n    assert fee(9) == 4",
    "with contextlib.suppress(AssertionError):\n    assert fee(9) == 3",
  ],
  "uncalled-mock-assertion": [
    "slug(m)\nm.lower.assert_called_once",
    "slug(m)\nassert m.lower.assert_called",
    "slug(m)\nassert m.lower.called_once_with()",
    "slug(m)\nassert m.lower.called_once",
    "slug(m)\nm.lower.not_called()",
  ],
  "assert-never-runs": [
    "fee(9)\nreturn\nassert fee(9) == 3",
    "if False:\n    assert fee(9) == 3",
    "for g in []:\n    assert fee(g) == 3",
    "with pytest.raises(ValueError) as e:\n    fee(0)\n    assert e.value.args",
    "def check():\n    assert fee(9) == 3",
  ],
  "import-gone": ["from shop import pigeon_fee\nassert pigeon_fee(1)"],
};

test.for(
  Object.entries(FLAWED).flatMap(([category, bodies]) => bodies.map((body) => [body, category])),
)("flags %j as %s", async ([body, category]) => {
  expect(await categoriesOf(it(body))).toEqual({ test_it: category });
});

test.for([
  'assert len(slug("a")) > 0',
  'assert (slug("") or "x") == "x"',
  "assert Cart() == Cart()",
  "with pytest.raises(TypeError):\n    Cart() < 1",
  "with pytest.raises(ValueError):\n    x = 0\n    assert fee(x)",
  attempt("fee(0)\n    assert False", " ValueError", "assert True"),
  attempt('fee(0)\n    pytest.fail("no error")', " Exception", "pass"),
  attempt("assert fee(9) == 3", " AssertionError", "print(9)\n    raise"),
  attempt("assert fee(9) == 3", " ValueError", "pass"),
  attempt("fee(9)", " ValueError", 'pytest.fail("raised")'),
  `${attempt("assert fee(9) == 4", " AssertionError", "pass")}\nelse:\n    pytest.fail("held")`,
  `for _ in range(3):\n${attempt("assert fee(9)\n    break", " AssertionError", "continue").replace(/^/gm, "    ")}\nassert fee(9)`,
  `${attempt("raise KeyError", " Exception", "pass")}\nassert fee(9)`,
  attempt("1 / 0", " ZeroDivisionError as e", 'assert slug(str(e)) == "zero"'),
  "slug(m)\nassert m.lower.called",
  "slug(m)\nassert m.called_with == 1",
  "with pytest.raises(ImportError):\n    from shop import pigeon_fee",
  "pytest.raises(ValueError, fee, 0)",
])("finds no fault with %j", async (body) => {
  expect(await categoriesOf(it(body))).toEqual({});
});

test("lets a test that is about sameness compare a call with itself", async () => {
  expect(await categoriesOf(it("assert fee(9) == fee(9)", "test_is_deterministic"))).toEqual({});
});

test("flags the tests of a class that a later class hides, but not a platform's alternatives", async () => {
  const source = py`
    class TestFee:
        def test_light(self):
            assert fee(9) == 3
    class TestFee:
        def test_heavy(self):
            assert fee(900) == 7
    if Cart:
        def test_slug():
            assert slug("A")
    else:
        def test_slug():
            assert slug("B")
  `;

  expect(await categoriesOf(source)).toEqual({ "TestFee::test_light": "shadowed" });
});

test("flags a test that an importorskip of a lost submodule always skips", async () => {
  const files = {
    "post/__init__.py": "",
    "tests/test_post.py": IMPORTS + it('assert pytest.importorskip("post.pigeon")'),
  };

  expect(await categoriesOf(files)).toEqual({ test_it: "import-gone" });
});

test("a name that a module's demo imports from itself is not gone", async () => {
  const files = {
    "live.py": 'class Live: ...\nif __name__ == "__main__":\n    from live import Live\n',
    "tests/test_live.py": `from live import Live\n${it("assert Live()")}`,
  };

  expect(await categoriesOf(files)).toEqual({});
});

test("a copy that never uses what it is named after is flagged, and its original stays", async () => {
  const files = {
    "ranges.py": "class DateRange: ...\nclass TimeRange: ...\n",
    "tests/test_ranges.py": `from ranges import DateRange, TimeRange\n${["time", "date"].map((kind) => it("assert DateRange()", `test_${kind}_range`)).join("")}`,
  };

  const asSubclass = {
    ...files,
    "ranges.py": "class TimeRange: ...\nclass DateRange(TimeRange): ...\n",
  };

  expect(await categoriesOf(files)).toEqual({ test_time_range: "unfinished-copy" });
  expect(await categoriesOf(asSubclass)).toEqual({ test_date_range: "duplicate" });
});

test("a run shows the asserts that never ran, and passes over those that rightly did not", async (t) => {
  const repo = createRepo(
    t,
    projectOf(py`
      import sys

      def test_after_the_error():
          cart = Cart()
          with pytest.raises(ValueError):
              fee(0)
              assert cart.items == []

      def test_over_nothing():
          cart = Cart()
          assert cart is not None
          for item in cart.items:
              assert item > 0

      def test_either_branch():
          if fee(9) == 3:
              assert slug("A") == "a"
          else:
              assert slug("B") == "b"

      def test_other_machine():
          if sys.platform == "plan9":
              assert slug("C") == "c"

      def test_has_no_finalizer():
          if hasattr(Cart, "__del__"):
              assert Cart.__del__ is object.__del__

      def test_log_is_clean(tmp_path):
          if (tmp_path / "log").exists():
              assert slug("Error") not in (tmp_path / "log").read_text()

      def test_secret_stays_out():
          secret = slug("Key")
          for item in Cart().items:
              assert secret not in item

      def test_tripwire():
          for item in Cart().items:
              pytest.fail("a new cart is empty")

      def test_spread_over_lines():
          assert (
              fee(900)
              == 7
          )
    `),
  );

  const { stdout } = await repo.cli("audit", "--no-model", "--json", "--evidence-seconds=0");

  expect(JSON.parse(stdout).findings.map(({ test, category }) => [test, category])).toEqual([
    ["tests/test_shop.py::test_after_the_error", "assert-never-runs"],
    ["tests/test_shop.py::test_over_nothing", "assert-never-runs"],
  ]);
});

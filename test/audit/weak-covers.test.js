import { expect, test } from "vitest";
import { categoriesOf, IMPORTS, py } from "./support.js";

const [A, B] = ["tests/test_a.py", "tests/test_b.py"];
const written = (name, ...lines) =>
  `def ${name}:\n${lines.map((line) => `    ${line}\n`).join("")}\n`;
const HEAVY = "assert fee(900) == 7";
const SHORT = written("test_short()", HEAVY);
const LONG = written("test_long()", HEAVY, 'assert slug("A") == "a"');
const TABLE = py`
  @pytest.mark.parametrize("grams, price", [(9, 3), pytest.param(900, 7, id="slow")])
  def test_table(grams, price):
      assert fee(grams) == price
`;
const TRACE = written(
  "test_trace()",
  "import os",
  'os.environ["RATE"] = "2"',
  "assert fee(9) == 3",
);
const hook = (condition) => py`
  def pytest_collection_modifyitems(items):
      items[:] = [item for item in items if ${condition}]
`;
const cartTests = (teardown) => py`
  @pytest.fixture
  def cart():
      made = Cart()
      yield made
      ${teardown}

  def test_short(cart):
      assert cart.add(7) is None

  def test_long(cart):
      assert cart.add(7) is None
      assert cart.items.pop() == 7
`;

/** Each gives a project in which `test_short` repeats another test, with or without the hazard. */
const HAZARDS = {
  "a trace between it and the longer test": (on) => LONG + (on ? TRACE : "") + SHORT,
  "a trace between it and the table": (on) => TABLE + (on ? TRACE : "") + SHORT,
  "a setting of the process before it": (on) =>
    `import locale\n${LONG}${on ? written("test_trace()", 'assert locale.setlocale(0, "C")') : ""}${SHORT}`,
  "a write to what a call returns before it": (on) =>
    LONG + (on ? written("test_trace()", "fee(1).rate = 2", "assert fee(9) == 3") : "") + SHORT,
  "a trace before it, with its twin in another file": (on) => ({
    [A]: IMPORTS + written("test_twin()", HEAVY),
    [B]: IMPORTS + (on ? TRACE : "") + SHORT,
  }),
  "a -k that leaves out its row": (on) => ({
    [A]: IMPORTS + TABLE + SHORT,
    "pytest.ini": `[pytest]\naddopts = -k "not ${on ? "slow" : "nightly"}"\n`,
  }),
  "a hook that picks rows by their values": (on) => ({
    [A]: IMPORTS + TABLE + SHORT,
    "conftest.py": hook(on ? "900 not in item.callspec.params.values()" : "item"),
  }),
  "a conftest that ignores its twin's file on some machines": (on) => ({
    [A]: IMPORTS + written("test_twin()", HEAVY),
    [B]: IMPORTS + SHORT,
    "conftest.py": `import os\nif os.name == "nt":\n    collect_ignore_glob = ["*_${on ? "a" : "c"}.py"]\n`,
  }),
  "a teardown that the longer test leaves another state": (on) =>
    cartTests(on ? "made.add(0)" : ""),
  "a variable that the code may read from its frame": (on) =>
    written("test_twin()", "limit = 3", HEAVY) +
    written("test_short()", `limit = ${on ? 5 : 3}`, HEAVY),
};

test.for(Object.entries(HAZARDS))("a repeated test stays if there is %s", async ([, project]) => {
  expect(Object.keys(await categoriesOf(project(false)))).toEqual(["test_short"]);
  expect(await categoriesOf(project(true))).toEqual({});
});

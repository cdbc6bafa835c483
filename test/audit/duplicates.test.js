import { expect, test } from "vitest";
import { auditOf, categoriesOf, IMPORTS, py } from "./support.js";

const CHECK = 'assert slug("A b") == "a-b"';
const TWINS = (body = CHECK, parameters = "") =>
  `def test_a(${parameters}):\n    ${body}\n\ndef test_b(${parameters}):\n    ${body}\n`;
const pair = (first, second) => `def test_a():\n    ${first}\n\ndef test_b():\n    ${second}\n`;
const inTwoFiles = (first, second, body = CHECK, parameters = "") => ({
  "tests/one/test_one.py": `${IMPORTS}${first}\ndef test_a(${parameters}):\n    ${body}\n`,
  "tests/two/test_two.py": `${IMPORTS}${second}\ndef test_b(${parameters}):\n    ${body}\n`,
});
const fixture = (body, options = "") => `@pytest.fixture(${options})\ndef cart():\n    ${body}\n`;
const USES_CART = "cart.add(1)\n    assert cart.items";

test.for(
  Object.entries({
    "in two files": inTwoFiles("", ""),
    "with equal constants in two files": inTwoFiles("N = 9", "N = 9", "assert fee(N) == 3"),
    "with equal fixtures in two files": inTwoFiles(
      fixture("return Cart()"),
      fixture("return Cart()"),
      USES_CART,
      "cart",
    ),
    "beside a conftest whose fixtures they do not use": {
      ...inTwoFiles("", ""),
      "tests/one/conftest.py": IMPORTS + fixture("return 1"),
    },
    "that import one function under two names": `from shop import slug as s\n${pair(CHECK, 'assert s("A b") == "a-b"')}`,
    "with different assert messages": pair(`${CHECK}, "joins"`, CHECK),
    "with different escapes and grouping": pair(CHECK, "assert (slug('\\x41' ' b')) == 'a-b'"),
    "of which one names its values": pair(
      CHECK,
      'text = "A b"\n    got = slug(text)\n    assert got == "a-b"',
    ),
    "with different loop variables": pair(
      "assert [fee(g) for g in (1, 9)] == [3, 3]",
      "assert [fee(w) for w in (1, 9)] == [3, 3]",
    ),
    "that read one constant table": `FEES = {9: 3}\n${TWINS("assert fee(9) == FEES[9]")}`,
    "at a boundary value": TWINS("assert fee(500) == 3"),
    "under a fixture that resets their state": `SEEN = []\n@pytest.fixture(autouse=True)\ndef fresh():\n    SEEN.clear()\n${TWINS("assert fee(len(SEEN) + 1) == 3")}`,
  }),
)("deletes one of two twins %s", async ([, files]) => {
  expect(await categoriesOf(files)).toEqual({ test_b: "duplicate" });
});

test.for(
  Object.entries({
    "1 and True": pair("assert fee(1) == 3", "assert fee(True) == 3"),
    "1 and 1.0": pair("assert fee(1) == 3", "assert fee(1.0) == 3"),
    "text and bytes": pair('assert slug("a")', 'assert slug(b"a")'),
    "a raw and a plain string": pair(
      String.raw`assert slug("a\tb")`,
      String.raw`assert slug(r"a\tb")`,
    ),
    "spaces inside a string": pair('assert slug("a b")', 'assert slug("a  b")'),
    "a format around a computed width": pair(
      'assert slug(f"{1:>{fee(9)}}")',
      'assert slug(f"{1:<{fee(9)}}")',
    ),
    "the spaces that an f-string echoes": pair('assert slug(f"{1 = }")', 'assert slug(f"{1=}")'),
    "a constant that a hook reads from their modules": {
      ...inTwoFiles('LOCALE = "en"', 'LOCALE = "tr"'),
      "conftest.py": "def pytest_runtest_setup(item):\n    use(item.module.LOCALE)\n",
    },
    "a list and a tuple": pair("assert fee(*[9])", "assert fee(*(9,))"),
    "the side of a slice": pair('assert slug("ab"[1:])', 'assert slug("ab"[:1])'),
    grouping: pair("assert fee((1 + 2) * 3)", "assert fee(1 + 2 * 3)"),
    "what a block holds": pair(
      "for g in (1, 9):\n        x = fee(g)\n        assert x",
      "for g in (1, 9):\n        x = fee(g)\n    assert x",
    ),
    "the role of each variable": pair(
      "a, b = fee(1), fee(900)\n    assert a < b",
      "b, a = fee(1), fee(900)\n    assert a < b",
    ),
    "a keyword that matches a local": pair(
      "a = fee(9)\n    assert fee(a=a)",
      "b = fee(9)\n    assert fee(b=b)",
    ),
    "when a value is computed": pair(
      "n = fee(9)\n    assert Cart() != n",
      "assert Cart() != fee(9)",
    ),
    "an inner function's docstring": pair(
      ...["A", "B"].map((doc) => `def f():\n        "${doc}"\n    assert slug(f.__doc__)`),
    ),
    "which walrus they read": pair(
      ...["a", "b"].map((name) => `print(a := fee(1), b := fee(900))\n    assert ${name} > 2`),
    ),
    marks: `@pytest.mark.filterwarnings("error")\n${TWINS()}`,
    "a constant's value": inTwoFiles("N = 9", "N = 10", "assert fee(N) == 3"),
    "a constant behind a helper": inTwoFiles(
      "N = 9\ndef n(): return N",
      "N = 10\ndef n(): return N",
      "assert fee(n()) == 3",
    ),
    "where a name is imported from": {
      ...inTwoFiles("", "from fast import slug"),
      "fast.py": "def slug(text): ...\n",
    },
    "where a star import leads": {
      ...inTwoFiles("from a import *", "from b import *", "assert f(9)"),
      "a.py": "def f(n): ...\n",
      "b.py": "def f(n): ...\n",
    },
    "which sibling module they import": {
      ...inTwoFiles("", "", "from data import N\n    assert fee(N)"),
      "tests/one/data.py": "N = 1\n",
      "tests/two/data.py": "N = 2\n",
    },
    "their own file's path": inTwoFiles("", "", "assert slug(__file__)"),
    "module marks": inTwoFiles('pytestmark = pytest.mark.filterwarnings("error")', ""),
    "module set-up": inTwoFiles("def setup_function():\n    fee(1)", ""),
    "a fixture's body": inTwoFiles(
      fixture("return Cart()"),
      fixture("return Cart(2)"),
      USES_CART,
      "cart",
    ),
    "the conftest that gives their fixture": {
      ...inTwoFiles("", "", USES_CART, "cart"),
      "tests/conftest.py": IMPORTS + fixture("return Cart()"),
      "tests/two/conftest.py": IMPORTS + fixture("return Cart(2)"),
    },
    "a fixture that their fixture asks for": {
      ...inTwoFiles("", "@pytest.fixture\ndef size(): return 2", USES_CART, "cart"),
      "tests/conftest.py": `${IMPORTS}@pytest.fixture\ndef size(): return 1\n@pytest.fixture\ndef cart(size): return Cart(size)\n`,
    },
    "an autouse fixture in a conftest": {
      ...inTwoFiles("", ""),
      "tests/two/conftest.py": IMPORTS + fixture("fee(1)", "autouse=True"),
    },
    "an imported autouse fixture": {
      ...inTwoFiles("", "from tests.extra import cart"),
      "tests/extra.py": IMPORTS + fixture("fee(1)", "autouse=True"),
    },
    "a conftest's hook": {
      ...inTwoFiles("", ""),
      "tests/two/conftest.py": `${IMPORTS}def pytest_runtest_setup(item):\n    fee(1)\n`,
    },
    "a word that a hook looks for": {
      "conftest.py": 'def pytest_runtest_setup(item):\n    item.fast = "_b" in item.name\n',
      "tests/test_shop.py": IMPORTS + TWINS(),
    },
    "their package's set-up": {
      ...inTwoFiles("", ""),
      "tests/two/__init__.py": "def setup_module():\n    pass\n",
    },
    "whether addopts deselects them": {
      "pytest.ini": '[pytest]\naddopts = -k "not T_A"\n',
      "tests/test_shop.py": IMPORTS + TWINS(),
    },
    "whether annotations are strings": inTwoFiles(
      "from __future__ import annotations",
      "",
      "def f(n: int): ...\n    assert slug(f)",
    ),
    "a class attribute": ["A", "B"]
      .map(
        (name) =>
          `class Test${name}:\n    text = "${name}"\n    def test_it(self):\n        assert slug(self.text)\n`,
      )
      .join(""),
    "a table that is bound again between them": ["a", "b"]
      .map(
        (name) =>
          `ROWS = ["${name}"]\n@pytest.mark.parametrize("t", ROWS)\ndef test_${name}(t):\n    assert slug(t)\n`,
      )
      .join(""),
    "the name that a fixture reads": `@pytest.fixture\ndef text(request):\n    return request.node.name\n${TWINS("assert slug(text)", "text")}`,
    "their snapshots": TWINS('assert slug("A") == snapshot', "snapshot"),
  }),
)("keeps look-alikes that differ in %s", async ([, files]) => {
  expect(await categoriesOf(files)).toEqual({});
});

test.for(
  Object.entries({
    "a module's list": `SEEN = []\n${TWINS("SEEN.append(fee(1))\n    assert SEEN")}`,
    "a module's object": `cart = Cart()\n${TWINS(USES_CART)}`,
    "a global": `n = 0\n${TWINS("global n\n    n += 1\n    assert fee(n) == 3")}`,
    "a module-scoped fixture":
      fixture("return Cart()", 'scope="module"') + TWINS(USES_CART, "cart"),
    "the environment": `import os\n${TWINS('os.environ["X"] = "1"\n    assert fee(1) == 3')}`,
    "a class's object": `class TestCart:\n    cart = Cart()\n${TWINS("self.cart.add(1)\n    assert self.cart.items", "self").replace(/^(?=.)/gm, "    ")}`,
    "nothing that shows, but say that they look for a leak": pair(
      CHECK,
      `# Nothing may leak from the test above.\n    ${CHECK}`,
    ),
    "a registry in the code under test": {
      "hooks.py": "class Hooks: ...\nHOOKS = Hooks()\ndef hook(n):\n    return HOOKS.register(n)\n",
      "tests/test_hooks.py": `from hooks import hook\n${TWINS("assert hook(2)")}`,
    },
    "the process with a test between them that changes it": `import os\n${TWINS().replace("def test_b", 'def test_set():\n    os.environ["X"] = "1"\n    assert fee(1)\ndef test_b')}`,
    "a class's list in the code under test": {
      "log.py":
        "class Log:\n    lines = []\n    def add(self):\n        self.lines.append(1)\n        return self.lines\n",
      "tests/test_log.py": `from log import Log\n${TWINS("assert Log().add()")}`,
    },
    "a variable that the code under test sets and reads": {
      "mode.py":
        'import os\ndef enter():\n    os.environ["M"] = "1"\ndef mode():\n    return os.getenv("M")\n',
      "tests/test_mode.py": `from mode import mode\n${TWINS("assert not mode()")}`,
    },
    "a cache in the code under test": {
      "memo.py": "SEEN = {}\ndef twice(n):\n    return SEEN.setdefault(n, n * 2)\n",
      "tests/test_memo.py": `from memo import twice\n${TWINS("assert twice(2) == 4")}`,
    },
    "a counter in the code under test": {
      "ids.py":
        "n = 0\ndef bump():\n    global n\n    n += 1\ndef fresh():\n    bump()\n    return n\n",
      "tests/test_ids.py": `import ids\n${TWINS("assert ids.fresh() > 0")}`,
    },
  }),
)("keeps twins that share %s, since their order matters", async ([, files]) => {
  expect(await categoriesOf(files)).toEqual({});
});

test("keeps a twin that was seen to run other lines", async () => {
  const ran = (name, lines) => ({
    id: `tests/test_shop.py::${name}`,
    outcome: "passed",
    seconds: 0,
    partlySeen: false,
    lines: { "shop.py": lines },
  });
  const measurements = {
    version: 1,
    tests: [ran("test_a", [7]), ran("test_b", [2, 7])],
    mutants: [],
    testCode: [],
  };

  expect(await categoriesOf(TWINS(), { measurements })).toEqual({});
});

test("of three twins, two rely on the one that stays", async () => {
  const { findings } = await auditOf(`${TWINS()}\ndef test_c():\n    ${CHECK}\n`);

  expect(findings.map(({ coveredBy }) => coveredBy)).toEqual(
    Array(2).fill("tests/test_shop.py::test_a"),
  );
});

const table = (rows, options = "") =>
  `@pytest.mark.parametrize("grams, price", ${rows}${options})\ndef test_table(grams, price):\n    assert fee(grams) == price\n`;
const ROW = "def test_row():\n    assert fee(9) == 3\n";

test.for(
  Object.entries({
    "a row with an id": table('[pytest.param(9, 3, id="light")]') + ROW,
    "a row of a constant": `ROWS = [(9, 3)]\n${table("ROWS")}${ROW}`,
    "a row of a one-column table": `@pytest.mark.parametrize("g", [9, 10])\ndef test_table(g):\n    assert fee(g) == 3\n${ROW}`,
    "a row of stacked tables": `@pytest.mark.parametrize("g", [8, 9])\n@pytest.mark.parametrize("p", [3])\ndef test_table(g, p):\n    assert fee(g) == p\n${ROW}`,
    "a row that names an error": py`
      @pytest.mark.parametrize("grams, error", [(-5, ValueError)])
      def test_table(grams, error):
          with pytest.raises(error):
              fee(grams)
      def test_row():
          with pytest.raises(ValueError):
              fee(-5)
    `,
  }),
)("deletes a test that repeats %s", async ([, files]) => {
  expect(await categoriesOf(files)).toEqual({ test_row: "repeats-row" });
});

test.for(
  Object.entries({
    "is expected to fail": table("[pytest.param(9, 3, marks=pytest.mark.xfail)]"),
    "has another type": table("[(9.0, 3)]"),
    "goes through a fixture": table("[(9, 3)]", ", indirect=True"),
    "is in a table that some machines skip": `@pytest.mark.skipif(Cart, reason="")\n${table("[(9, 3)]")}`,
    "is later taken out of its table": `ROWS = [(9, 3), (1, 3)]\nROWS.pop(0)\n${table("ROWS")}`,
  }),
)("keeps a test whose row %s", async ([, source]) => {
  expect(await categoriesOf(source + ROW)).toEqual({});
});

const SHORT = "def test_short(cart):\n    cart.add(1)\n    assert cart.items == [1]\n";
const LONG = `${SHORT.replace("short", "long")}    cart.add(2)\n    assert cart.items == [1, 2]\n`;

test("deletes a test that is the opening of a longer one", async () => {
  expect(await categoriesOf(fixture("return Cart()") + SHORT + LONG)).toEqual({
    test_short: "repeats-opening",
  });
});

test.for(
  Object.entries({
    "a teardown checks what it leaves":
      fixture("c = Cart()\n    yield c\n    assert len(c.items) < 3") + SHORT + LONG,
    "it comes later in the longer one":
      fixture("return Cart()") + SHORT + LONG.replace("\n", "\n    cart.items.clear()\n"),
    "the longer one may skip": `${fixture("return Cart()") + SHORT + LONG}    pytest.importorskip("numpy")\n`,
  }),
)("keeps an opening when %s", async ([, files]) => {
  expect(await categoriesOf(files)).toEqual({});
});

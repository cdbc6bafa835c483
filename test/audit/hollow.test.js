import { expect, test } from "vitest";
import { categoriesOf, IMPORTS, py } from "./support.js";

const REAL = "def test_real():\n    assert fee(9) == 3\n\n";
const MOCKS = "import shop\nfrom unittest.mock import MagicMock, patch\n";
const it = (body, parameters = "") =>
  `def test_it(${parameters}):\n    ${body.replaceAll("\n", "\n    ")}\n`;
const skipped = (reason, body) => `@pytest.mark.skip(reason="${reason}")\n${it(body)}`;

test.for([
  ["only prints", "empty", it('print("todo")')],
  ["only asks for pytest's own fixtures", "empty", it("pass", "tmp_path")],
  ["is an empty coroutine", "empty", `@pytest.mark.asyncio\nasync ${it("...")}`],
  [
    "tries Python's builtins",
    "tests-literals",
    it('words = sorted(w.upper() for w in ["b", "a"])\nassert len(words) == 2'),
  ],
  [
    "expects Python's own error",
    "tests-literals",
    it("with pytest.raises(ZeroDivisionError):\n    1 / 0"),
  ],
  [
    "reads a fixture of literals",
    "tests-literals",
    `@pytest.fixture\ndef row():\n    return {"n": 1}\n${it('assert row["n"] == 1', "row")}`,
  ],
  [
    "calls a mock from a fixture",
    "tests-its-mock",
    `${MOCKS}@pytest.fixture\ndef api():\n    return MagicMock(return_value=1)\n${it("assert api() == 1", "api")}`,
  ],
  [
    "calls what it has patched",
    "tests-its-mock",
    MOCKS + it('with patch("shop.fee", return_value=1):\n    assert shop.fee(9) == 1'),
  ],
  [
    "calls the mock of a patch",
    "tests-its-mock",
    MOCKS +
      it('with patch("shop.fee") as fake:\n    fake.return_value = 1\n    assert fake(9) == 1'),
  ],
  [
    "calls what its decorator patched",
    "tests-its-mock",
    `${MOCKS}@patch.object(shop, "fee", return_value=1)\n${it("assert shop.fee(9) == 1", "fake")}`,
  ],
  [
    "calls what it has monkeypatched",
    "tests-its-mock",
    MOCKS +
      it('monkeypatch.setattr(shop, "fee", lambda g: 1)\nassert shop.fee(9) == 1', "monkeypatch"),
  ],
  [
    "is skipped and uses a function that is gone",
    "code-gone",
    `import shop\n${skipped("old", "assert shop.pigeon_fee(1)")}`,
  ],
  [
    "is skipped and imports a module that was removed",
    "code-gone",
    skipped("pigeons were removed", "import pigeons\nassert pigeons.fee(1)"),
  ],
  [
    "is skipped and calls a method that is gone",
    "code-gone",
    skipped("see #88", "cart = Cart()\nassert cart.peek()"),
  ],
  [
    "is skipped and calls a function whose import is gone",
    "code-gone",
    skipped("old", "assert pigeon_fee(1)"),
  ],
  [
    "tries a function of its own",
    "tests-literals",
    it("def double(n):\n    return n * 2\nassert double(2) == 4"),
  ],
  [
    "skips itself and imports a name that is gone",
    "code-gone",
    it('pytest.skip("old")\nfrom shop import pigeon_fee'),
  ],
])("a test that %s is deleted as %s", async ([, category, source]) => {
  expect(await categoriesOf(REAL + source)).toEqual({ test_it: category });
});

test.for(
  Object.entries({
    "calls the original that it imported before patching":
      MOCKS + it('with patch("shop.fee", return_value=1):\n    assert fee(9) == 3'),
    "calls the function after its patch has ended":
      MOCKS + it('with patch("shop.fee"):\n    assert shop.fee(9)\nassert shop.fee(9) == 3'),
    "patches what the real code calls":
      MOCKS + it('with patch("shop.fee"):\n    assert shop.slug("a")'),
    "only checks that a patch's target exists": MOCKS + it('with patch("shop.fee"):\n    pass'),
    "wraps real code in a mock": MOCKS + it("spy = MagicMock(wraps=fee)\nassert spy(9) == 3"),
    "holds a mock to a real class":
      MOCKS + it("cart = MagicMock(spec=Cart)\ncart.add(1)\ncart.add.assert_called_once()"),
    "uses a project function named like a builtin": `from shop import fee as abs\n${it("assert abs(900) == 7")}`,
    "has its work done by its table": `@pytest.mark.parametrize("price", [fee(9)])\n${it("assert price == 3", "price")}`,
    "has its work done by a mark's fixture": `@pytest.fixture\ndef built():\n    Cart()\n@pytest.mark.usefixtures("built")\n${it("pass")}`,
    "has its work done by a decorator": `def checked(f):\n    return lambda: fee(1)\n@checked\n${it("pass")}`,
    "has its work done by a plugin's fixture": it("pass", "db"),
    "alone runs its class's set-up":
      "class TestBuild:\n    def setup_method(self):\n        Cart()\n    def test_it(self):\n        pass\n",
    "has its work done by its class's table":
      '@pytest.mark.parametrize("n", [fee(9)])\nclass TestFee:\n    def test_it(self, n):\n        assert n == 3\n',
    "has its work done by a custom assertion":
      "import unittest\nclass Fees(unittest.TestCase):\n    def assertLight(self, g):\n        assert fee(g) == 3\n    def test_it(self):\n        self.assertLight(9)\n",
    "may switch off a test of another package":
      "import kit\nclass TestKit(kit.ContractTestCase):\n    def test_it(self):\n        pass\n",
    "uses a codec that the project may register": it('assert "a".encode("house") == b"a"'),
    "holds a doctest": it('""">>> fee(9)\n3\n"""'),
    "checks the interpreter": `import sys\n${it("assert sys.version_info >= (3, 10)")}`,
    "fails on purpose": it('assert False, "write me"'),
  }),
)("keeps a test that %s", async ([, source]) => {
  expect(await categoriesOf(REAL + source)).toEqual({});
});

test.for(
  Object.entries({
    "alone makes pytest import a module": {
      "report.py": "TITLE = 1\n",
      "tests/test_real.py": IMPORTS + REAL,
      "tests/test_report.py": `import report\n${it("pass")}`,
    },
    "is the last test of a suite, without which pytest fails": { "test_it.py": it("pass") },
  }),
)("keeps a placeholder that %s", async ([, files]) => {
  expect(await categoriesOf(files)).toEqual({});
});

test.for(
  Object.entries({
    "is still there": skipped("flaky", "assert fee(1) == 3"),
    "is yet to be written": skipped("not implemented yet", "from shop import pigeon_fee"),
    "is part of Python": skipped("feature removed", "import json\nassert json"),
    "may be an optional package": skipped("slow", "import numpy"),
  }),
)("only flags a skipped test whose code %s", async ([, source]) => {
  expect(await categoriesOf(REAL + source)).toEqual({ test_it: "always-skipped" });
});

test("does not take a name for gone in a module that makes names at run time", async () => {
  const files = {
    "lazy.py": py`
      def __getattr__(name):
          return name
    `,
    "tests/test_lazy.py": IMPORTS + REAL + skipped("old", "from lazy import thing"),
  };

  expect(await categoriesOf(files)).toEqual({ test_it: "always-skipped" });
});

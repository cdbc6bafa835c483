import fc from "fast-check";
import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { auditOf, categoriesOf, py } from "./support.js";

const mergedCode = async (files) => (await auditOf(files)).findings[0]?.newCode.code;
const three = (write, names = ["one", "two", "six"]) =>
  names.map((name, n) => write(name, n + 1)).join("\n");
const indented = (text) => text.replace(/^(?=.)/gm, "    ");

test("a merge keeps each row under its old name, with its comments and docstring", async () => {
  const source = py`
    # Shouting is common in titles.
    def test_slug_lowercases():
        text = "WREN"
        # Act
        assert slug(text) == "wren"

    def test_slug_trims():
        """Spaces come from forms."""
        title = " wren "
        # Act
        assert slug(title) == "wren"

    def test_slug_joins():
        text = "barn owl"
        # Act
        assert slug(text) == "barn-owl"  # not barn_owl
  `;

  expect(await mergedCode(source)).toBe(py`
    @pytest.mark.parametrize(
        ("text", "expected"),
        [
            # Shouting is common in titles.
            pytest.param("WREN", "wren", id="test_slug_lowercases"),
            # Spaces come from forms.
            pytest.param(" wren ", "wren", id="test_slug_trims"),
            # not barn_owl
            pytest.param("barn owl", "barn-owl", id="test_slug_joins"),
        ],
    )
    def test_slug(text, expected):
        # Act
        assert slug(text) == expected
  `);
});

test("a merge follows the file's quotes and annotations, and puts the input before the outcome", async () => {
  const source = three(
    (name, n) =>
      `def test_${name}() -> None:\n  with pytest.raises(ValueError, match='${name}'):\n    fee(-${n})\n`,
  );

  expect(await mergedCode(source)).toBe(py`
    @pytest.mark.parametrize(
      ('grams', 'message'),
      [
        pytest.param(-1, 'one', id='test_one'),
        pytest.param(-2, 'two', id='test_two'),
        pytest.param(-3, 'six', id='test_six'),
      ],
    )
    def test_fee_raises(grams: int, message: str) -> None:
      with pytest.raises(ValueError, match=message):
        fee(grams)
  `);
});

test("a merge takes no name that a test or a fixture of a fixture already has", async () => {
  const fixtures =
    "@pytest.fixture\ndef grams(): return 9\n@pytest.fixture\ndef base(grams): return fee(grams)\n";
  const source = `${fixtures}def test_fee():\n    assert fee(1) != fee(900)\n${three((name, n) => `def test_${name}(base):\n    assert fee(${n}) == base\n`)}`;

  expect(await mergedCode(source)).toContain("def test_fee_cases(base, given_grams):");
});

test("a twin is deleted, and the one that stays is merged", async () => {
  const source = three(
    (name, n) => `def test_${name}():\n    assert fee(${Math.min(n, 3)}) == 3\n`,
    ["a", "b", "c", "d"],
  );

  expect(await categoriesOf(source)).toEqual({
    test_a: "differs-in-literals",
    test_b: "differs-in-literals",
    test_c: "differs-in-literals",
    test_d: "duplicate",
  });
});

test.for(
  Object.entries({
    "there are only two": three(
      (name, n) => `def test_${name}():\n    assert fee(${n}) == 3\n`,
      ["a", "b"],
    ),
    "the table would have too many columns": three(
      (name, n) =>
        `def test_${name}():\n    assert Cart(${n}, ${n + 1}, ${n + 2}, ${n + 3}) != ${n + 4}\n`,
    ),
    "a cell would span lines": three(
      (name) => `def test_${name}():\n    assert slug("""${name}\nowl""")\n`,
    ),
    "each needs a paragraph": three(
      (name, n) => `def test_${name}():\n${`    # ${name}\n`.repeat(4)}    assert fee(${n}) == 3\n`,
    ),
    "they silence a linter differently": three(
      (name, n) => `def test_${name}():\n    assert fee(${n}) == 3  # noqa: E${n}\n`,
    ),
    "they are in different classes": three(
      (name, n) => `class Test${name}:\n    def test_it(self):\n        assert fee(${n}) == 3\n`,
    ),
    "a subclass inherits them": `class TestFee:\n${indented(three((name, n) => `def test_${name}(self):\n    assert fee(${n}) == 3\n`))}class TestMore(TestFee): ...\n`,
    "a list would be shared between rounds": three(
      (name, n) =>
        `def test_${name}():\n    for _ in "ab":\n        assert fee([${n}].pop()) == 3\n`,
    ),
    "they would pass a test with which they share state": `cart = Cart()\n${three((name, n) => `def test_${name}():\n    cart.add(${n})\n    assert cart.items\ndef test_after_${name}():\n    assert cart.${name}\n`)}`,
    "another decorator wraps them": `import kit\n${three((name, n) => `@kit.retry\ndef test_${name}():\n    assert fee(${n}) == 3\n`)}`,
  }),
)("tests are not merged when %s", async ([, source]) => {
  expect(await categoriesOf(source)).toEqual({});
});

test("merged tests pass the code under test exactly what the originals did", async (t) => {
  const literal = fc.constantFrom(
    "1",
    "1.0",
    "True",
    "-1",
    "None",
    '"1"',
    "b'1'",
    String.raw`r"\d"`,
    '"é #"',
    "(1,)",
    "[1, [2]]",
    '{"k": 1}',
    "()",
    '"a" "b"',
  );
  const body = fc.constantFrom(
    (a, b) => `assert log(${a}, ${b})`,
    (a, b) => `x = ${a}\n    assert log(x, key=${b})`,
    (a, b) => `assert log(\n        [${a}, 0],  # first\n        (lambda: ${b})(),\n    )`,
    (a, b) => `assert log(${a}, ${a})and log(not(${b}))`,
    (a, b) =>
      `with patch("os.sep", ${a}):\n        seen = os.sep\n    assert log(seen, {"a": ${b}, "long enough to stay where it is": 0})`,
  );
  const rows = fc.uniqueArray(fc.tuple(literal, literal), {
    minLength: 3,
    maxLength: 5,
    selector: String,
  });
  const modules = fc
    .sample(fc.tuple(body, rows, fc.boolean(), fc.constantFrom("\n", "\r\n")), {
      seed: 4,
      numRuns: 30,
    })
    .map(([write, cells, inClass, lineEnd], index) => {
      const tests = cells
        .map(([a, b], n) => `def test_${n}(${inClass ? "self" : ""}):\n    ${write(a, b)}\n`)
        .join("\n");
      const text = `import os\nfrom unittest.mock import patch\nfrom spy import log\n\n${inClass ? `class TestLog:\n${indented(tests)}` : tests}`;
      return [`test_${index}.py`, text.replaceAll("\n", lineEnd)];
    });
  const spy =
    'def log(*args, **options):\n    print("\\nlog", ascii((args, options)))\n    return True\n';
  const repo = createRepo(t, { "spy.py": spy, ...Object.fromEntries(modules) });
  const calls = async () => new Set((await repo.pytest("-qs")).stdout.match(/^log .*/gm));
  const before = await calls();

  await repo.cli("audit", "--no-model", "--evidence-seconds=0");
  await repo.cli("apply");

  expect(
    modules.filter(([path]) => repo.read(path).includes("parametrize")).length,
  ).toBeGreaterThan(20);
  expect(before.size).toBeGreaterThan(100);
  expect(await calls()).toEqual(before);
});

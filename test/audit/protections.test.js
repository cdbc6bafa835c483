import { expect, test } from "vitest";
import { judging, useModel } from "../support/model-server.js";
import { createRepo } from "../support/repo.js";
import { auditOf, categoriesOf, IMPORTS, projectOf, py } from "./support.js";

const FILE = "tests/test_shop.py";
const check = (name, before = "", inside = "") =>
  `${before}def ${name}():\n${inside}    assert fee(9) == 3\n\n`;
const TWINS = check("test_a") + check("test_b");

test.for(
  Object.entries({
    "cites an issue in a comment": [check("test_a") + check("test_b", "# See issue 412.\n")],
    "links to a bug in its docstring": [
      check("test_a") + check("test_b", "", '    """https://example.invalid/issues/7"""\n'),
    ],
    "is marked to keep by a comment": [check("test_a") + check("test_b", "# tests-diet: keep\n")],
    "matches the keep setting": [TWINS, { settings: { keep: ["tests/*.py::*_b"] } }],
    "a person said to keep": [TWINS, { kept: [`${FILE}::test_b`] }],
    "another test depends on": [
      `${TWINS}@pytest.mark.dependency(depends=["test_b"])\ndef test_c():\n    assert slug("A")\n`,
    ],
    "a workflow runs by name": [
      { [FILE]: IMPORTS + TWINS, ".github/ci.yml": `run: pytest ${FILE}::test_b\n` },
    ],
    "a script imports": [
      { [FILE]: IMPORTS + TWINS, "bench.py": "from tests.test_shop import test_b\n" },
    ],
  }),
)("of two twins, the one that stays is the one that %s", async ([, [files, options]]) => {
  expect(await categoriesOf(files, options)).toEqual({ test_a: "duplicate" });
});

test.for(
  Object.entries({
    "a comment that heads their file": [{ [FILE]: `# tests-diet: keep\n${IMPORTS}${TWINS}` }],
    "a comment on their class": [
      `class TestFee:  # tests-diet: keep\n${TWINS.replaceAll("()", "(self)").replace(/^(?=.)/gm, "    ")}`,
    ],
    "a keep setting for their folder": [TWINS, { settings: { keep: ["tests/"] } }],
    "a fixture that may skip": [
      `@pytest.fixture\ndef db():\n    pytest.importorskip("db")\n${TWINS.replaceAll("()", "(db)")}`,
    ],
    "being smoke tests": [TWINS.replaceAll("assert fee(9) == 3", "fee(9)")],
  }),
)("both twins are protected by %s", async ([, [files, options]]) => {
  expect((await auditOf(files, options)).findings).toEqual([]);
});

test("a test of the same name in an unrelated file protects nothing", async () => {
  const files = {
    [FILE]: IMPORTS + TWINS,
    "tests/test_other.py": `${IMPORTS}def test_b():\n    assert slug("A")\ndef test_c():\n    test_b()\n`,
  };

  expect(await categoriesOf(files)).toEqual({ test_b: "duplicate" });
});

test("whatever an agent says, plain apply deletes no test that is protected, kept or relied on", async (t) => {
  const source = py`
    def test_regression_412():
        assert slug("A b") == "a-b"

    def test_smoke():
        slug("A b c")

    def test_boundary():
        assert fee(500) in (3,)

    # tests-diet: keep
    def test_marked():
        assert slug("A  b") in ("a-b",)

    def test_cover():
        assert fee(9) == 3

    def test_twin():
        assert fee(9) == 3

    def test_needless():
        assert fee(10) < 5

    def test_thorough():
        assert [fee(g) for g in (1, 500, 501)] + [slug("A  b")] == [3, 3, 7, "a-b"]
  `;
  const repo = createRepo(t, projectOf(source));
  await useModel(
    t,
    repo,
    judging((id) => (id.endsWith("thorough") ? undefined : { action: "delete" })),
  );

  const { findings } = JSON.parse((await repo.cli("audit", "--json")).stdout);
  await repo.cli("apply");

  const protections = findings.flatMap(({ test, protection }) =>
    protection ? `${test.split("::")[1]}: ${protection}` : [],
  );
  expect(protections).toEqual([
    "test_regression_412: it is a regression test for a bug that it cites",
    "test_smoke: it is a smoke test, which fails if what it runs raises",
    "test_boundary: it tries a boundary value",
  ]);
  expect(repo.read(FILE).match(/(?<=def test_)\w+/g)).toEqual([
    "regression_412",
    "smoke",
    "boundary",
    "marked",
    "cover",
    "thorough",
  ]);
});

test("in other languages too, a keep comment or a cited bug stops plain apply", async (t) => {
  const tests = { marked: "// tests-diet: keep", cited: "// Regression for #123.", plain: "" };
  const source = Object.entries(tests).map(
    ([name, comment]) => `${comment}\ntest("${name}", () => {\n  expect(f()).toBe(1);\n});\n`,
  );
  const repo = createRepo(t, {
    "f.test.js": `import { f } from "./f.js";\n\n${source.join("\n")}`,
  });
  await useModel(
    t,
    repo,
    judging(() => ({ action: "delete" })),
  );

  await repo.cli("audit");
  await repo.cli("apply");

  expect(repo.read("f.test.js").match(/(?<=test\(")\w+/g)).toEqual(["marked", "cited"]);
});

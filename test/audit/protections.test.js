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
    "cites an issue above a blank line": [check("test_a") + check("test_b", "# See #412.\n\n")],
    "cites an issue in an assert's message": [`${TWINS.trimEnd()}, "issue 412 is back"\n`],
    "is in a file whose docstring opens with an issue": [
      {
        [FILE]: IMPORTS + check("test_a"),
        "tests/test_z.py": `"""For issue 412."""\n${IMPORTS}${check("test_b")}`,
      },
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
    "a comment below their file's docstring": [
      { [FILE]: `"""Fees."""\n# tests-diet: keep\n${IMPORTS}${TWINS}` },
    ],
    "a comment that stands alone below the imports": [`# tests-diet: keep\n\n${TWINS}`],
    "a comment that opens their class": [
      `class TestFee:\n    # tests-diet: keep\n\n${TWINS.replaceAll("()", "(self)").replace(/^(?=.)/gm, "    ")}`,
    ],
    "a comment on their class": [
      `class TestFee:  # tests-diet: keep\n${TWINS.replaceAll("()", "(self)").replace(/^(?=.)/gm, "    ")}`,
    ],
    "a keep setting for their folder": [TWINS, { settings: { keep: ["tests/"] } }],
    "a keep setting for a folder with brackets in its name": [
      { "tests/[id]/test_it.py": IMPORTS + TWINS },
      { settings: { keep: ["tests/[id]"] } },
    ],
    "a keep setting that names one row of each": [
      TWINS.replace(/def (\w+)\(\)/g, '@pytest.mark.parametrize("n", [1])\ndef $1(n)'),
      { settings: { keep: [`${FILE}::test_a[1]`, `${FILE}::test_b[1]`] } },
    ],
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
  const jsTest = (name) => `test("${name}", () => {\n  expect(f()).toBe(1);\n});\n`;
  const source = [
    'import { f } from "./f.js";\n',
    `// tests-diet: keep\n${jsTest("marked")}`,
    `// Regression for #123.\n${jsTest("cited")}`,
    `/*\n  tests-diet: keep\n*/\n${jsTest("inBlock")}`,
    `// tests-diet: keep\ndescribe("a", () => {\n${jsTest("inMarkedSuite")}});\n`,
    `// See issue 45.\ndescribe("b", () => {\n${jsTest("inCitingSuite")}});\n`,
    jsTest("markedLater"),
    jsTest("plain"),
  ];
  const repo = createRepo(t, { "f.test.js": source.join("\n") });
  await useModel(
    t,
    repo,
    judging(() => ({ action: "delete" })),
  );

  await repo.cli("audit");
  repo.replace("f.test.js", 'test("markedLater', '// tests-diet: keep\ntest("markedLater');
  repo.commit();
  const { stderr } = await repo.cli("apply");

  expect(stderr).toContain("markedLater has a comment that says to keep it");
  expect(repo.read("f.test.js")).toBe(
    source.slice(0, -1).join("\n").replace('test("markedLater', "// tests-diet: keep\n$&"),
  );
});

test("a keep comment holds in a Python file that only --match names", async (t) => {
  const checks = IMPORTS + TWINS.replace("def test_b", "# tests-diet: keep\n$&");
  const repo = createRepo(t, projectOf({ "tests/checks.py": checks }));
  await useModel(
    t,
    repo,
    judging(() => ({ action: "delete" })),
  );

  const { stdout } = await repo.cli("audit", "--match=tests/checks.py", "--json");

  expect(JSON.parse(stdout).findings.map(({ action }) => action)).toEqual(["delete", "keep"]);
});

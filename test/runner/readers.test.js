import fc from "fast-check";
import { expect, test } from "vitest";
import { fnmatch } from "../../src/config/fnmatch.ts";
import { isSuiteFile, readPytestConfig } from "../../src/config/pytest-config.ts";
import { PYTEST_CONFIG_FILES } from "../../src/config/pytest-section.ts";
import { shellWords } from "../../src/config/shell-words.ts";
import { addAlwaysRun } from "../../src/select/always-run.ts";
import { decideNone } from "../../src/select/decisions.ts";
import { scanPython, scanText } from "../../src/select/static/scan.ts";
import { createRepo } from "../support/repo.js";
import { passing } from "../support/test-report.js";

const SEEDED = { seed: 1, numRuns: 300 };
const textOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((list) => list.join(""));
const configOf = (files) => readPytestConfig((path) => files[path]);

/** Python's own answer to `expression` for each of the inputs, which it sees as `x`. */
async function askPython(t, expression, inputs) {
  const repo = createRepo(t);
  repo.write({ "inputs.json": JSON.stringify(inputs) });
  const script = `import fnmatch, json, shlex\nprint(json.dumps([${expression} for x in json.load(open("inputs.json"))]))`;
  return JSON.parse((await repo.run("python", "-c", script)).stdout);
}

test("patterns match as Python's fnmatch does", async (t) => {
  const patterns = textOf(
    "a",
    "b",
    "/",
    ".",
    "*",
    "*",
    "*",
    "?",
    "[ab]",
    "[!a]",
    "[a-c]",
    "{",
    "+",
  );
  const pairs = fc.sample(fc.tuple(textOf("a", "b", "/", "."), patterns), {
    seed: 1,
    numRuns: 3000,
  });

  const expected = await askPython(t, "fnmatch.fnmatchcase(*x)", pairs);

  expect(pairs.map(([text, pattern]) => fnmatch(text, pattern))).toEqual(expected);
});

test("options split as Python's shlex does", async (t) => {
  const texts = fc.sample(
    textOf("-k", " ", "\n", "'a \\b'", '"c \\" \\d"', "\\ ", "''", "="),
    SEEDED,
  );

  expect(texts.map(shellWords)).toEqual(await askPython(t, "shlex.split(x)", texts));
});

test.for([
  {
    "pyproject.toml":
      '[tool.pytest.ini_options]\ntestpaths = ["pkg*/tests", "extra.py"]\npython_files = "check_*.py"\n',
  },
  {
    "pyproject.toml": "[tool.black]\n",
    "setup.cfg":
      "[tool:pytest]\r\nnorecursedirs =\r\n\t# no\r\n\tpkg2\r\naddopts: --ignore ./build/\r\n",
  },
  { "pytest.ini": "", "tox.ini": "[pytest]\ntestpaths = pkg1\n" },
])("the suite's files are those that pytest collects with %j", async (settings, t) => {
  const paths = [
    "extra.py",
    "top_test.py",
    "build/test_b.py",
    ".hidden/test_h.py",
    "pkg1/tests/check_1.py",
    "pkg1/tests/test_1.py",
    "pkg2/tests/deep/check_2.py",
    "pkg2/test_2.py",
  ];
  const repo = createRepo(t);
  repo.write({
    ...settings,
    ...Object.fromEntries(paths.map((path) => [path, passing("test_x")])),
  });

  const { stdout } = await repo.pytest("--collect-only", "--quiet");

  const predicted = paths.filter((path) => isSuiteFile(configOf(settings), path));
  expect(predicted.sort()).toEqual(stdout.match(/^.*(?=::)/gm).sort());
});

test("the fingerprint follows pytest's section, and not the rest of its file", () => {
  const of = (version, options) =>
    configOf({
      "pyproject.toml": `[project]\nversion = "${version}"\n[tool.pytest]\naddopts = ["${options}"]\n`,
    }).fingerprint;

  expect(of("2", "-q")).toBe(of("1", "-q"));
  expect(of("1", "-x")).not.toBe(of("1", "-q"));
});

test("any text can be read as pytest's settings", () => {
  const texts = textOf(
    "[pytest]\n",
    "[tool]\n",
    "[tool.pytest]\n",
    "pytest = 1\n",
    "ini_options = 1\n",
    "addopts",
    " = ",
    "'",
    "[",
    "\n",
    " x",
    "{a = 1}",
  );
  fc.assert(
    fc.property(fc.constantFrom(...PYTEST_CONFIG_FILES), texts, (name, text) => {
      expect(configOf({ [name]: text }).addopts).toBeInstanceOf(Array);
    }),
    SEEDED,
  );
});

test("an import is found in any spelling, whatever stands around it", () => {
  const spellings = fc.constantFrom(
    ["import a.b", "a.b"],
    ["import x as y, a . b as c", "a.b"],
    ["from a import (\n    x,  # (see y)\n    b as c,\n)", "a.b"],
    ["from a \\\n    import x, \\\n    b", "a.b"],
    ["from..a import*", "..a.*"],
    ["from .import b", ".b"],
    ["from . import b", ".b"],
    ["if x: pass; from\ta\timport\tb", "a.b"],
    ["lazy from données import ﬁle", "données.file"],
    ["from imports.import_me import important", "imports.import_me.important"],
  );
  const noise = textOf(
    '# it\'s """\n',
    's = "#"\n',
    "s = '''\n\"\"\" # \\''' '''\n",
    'r = r"\\""\n',
    'f"{d["k"]}"\n',
    "\f\n",
    "yield from x\n",
    '"""import (\n"""\n',
  );
  fc.assert(
    fc.property(
      noise,
      spellings,
      noise,
      fc.constantFrom("\n", "\r\n"),
      (before, [code, name], after, end) => {
        const source = `\uFEFF${before}${code}\n${after}`.replaceAll("\n", end);
        expect(scanPython(source).imports).toContain(name);
      },
    ),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("megabytes of one repeated piece do not stall or overflow the scanners", () => {
  for (const piece of [
    "a",
    "a.",
    "from ",
    " ",
    "import (",
    '"\\',
    "'''\\n",
    "a[",
    "class a(",
    "1",
  ]) {
    const source = `import a\n${piece.repeat(2_000_000 / piece.length)}`;
    expect([scanPython(source).imports[0], scanText(source).imports[0]]).toEqual(["a", "a"]);
  }
});

test("alwaysRun names tests of a recorded file without running the rest of it", () => {
  const ids = ["t.py::TestUp::test_a", "t.py::test_ping[1]", "t.py::test_pong"];
  const suite = () => [{ path: "t.py", tests: ids.map((id) => ({ id, seconds: 1 })) }];

  const { selection } = addAlwaysRun(
    decideNone("map", ""),
    ["t.py::TestUp", "*.py::test_pi*"],
    suite,
  );

  expect(selection.files).toMatchObject([{ path: "t.py", spared: ["t.py::test_pong"] }]);
});

import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { storeFindings } from "../support/edits.js";
import { DIST } from "../support/paths.js";
import { createRepo } from "../support/repo.js";

const PATH = "tests/test_post.py";
const POST = "def fee(grams):\n    return 3 if grams <= 500 else 7\n";
const check = (name, grams, price) => `\n\ndef ${name}():\n    assert fee(${grams}) == ${price}\n`;
const HEAD = "from post import fee\n";
const [LIGHT, HEAVY, AGAIN] = [
  check("test_light", 500, 3),
  check("test_heavy", 501, 7),
  check("test_again", 500, 3),
];
/** Counts pytest's runs, outside the repository. */
const COUNTER =
  'import pathlib\nwith open(pathlib.Path.home() / "runs", "a") as log:\n    log.write("x")\n';

async function auditedRepo(t, files, specs) {
  const repo = createRepo(t, {
    "post.py": POST,
    ".gitignore": "__pycache__\n.pytest_cache\n",
    ...files,
  });
  await storeFindings(repo, specs);
  return repo;
}

const reasonsIn = (refusals) => Object.fromEntries(refusals.map(({ id, reason }) => [id, reason]));

test("a dry run prints the patch that apply then makes, in two runs of pytest", async (t) => {
  const files = {
    [PATH]: HEAD + LIGHT + HEAVY + AGAIN,
    "tests/test_leer ü.py": "def test_empty():\r\n    pass",
    "conftest.py": COUNTER,
  };
  const specs = ["test_again", "test_empty", { test: "test_heavy", grade: "lossy" }];
  const repo = await auditedRepo(t, files, specs);

  const preview = await repo.cli("apply", "--dry-run");
  expect(repo.git("status", "--porcelain")).toBe("");
  const { code, stdout, stderr } = await repo.cli("apply");

  expect(code).toBe(0);
  expect(stdout).toContain("Edited 2 tests in 2 files: 2 deleted.");
  expect(stderr).toContain("Left for you to decide: 1 finding.");
  expect(repo.read(PATH)).toBe(HEAD + LIGHT + HEAVY);
  expect(repo.exists("tests/test_leer ü.py")).toBe(false);
  expect(repo.read("../runs")).toBe("xx");
  expect((await repo.cli("apply")).stderr).toContain(
    "2 findings about tests that are already gone",
  );

  repo.write({ "../patch": preview.stdout });
  repo.git("apply", "--reverse", "../patch");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("Latin-1 bytes and the file's mode stay", async (t) => {
  const latin = (text) => Buffer.from(`# coding: latin-1\n${text}\n\n# Größe\n`, "latin1");
  const repo = await auditedRepo(t, { [PATH]: latin(HEAD + LIGHT + AGAIN) }, ["test_again"]);
  const file = join(repo.root, PATH);
  chmodSync(file, 0o777);
  repo.commit();
  const { mode } = statSync(file);

  const patch = execFileSync(process.execPath, [join(DIST, "cli.js"), "delete", "--dry-run"], {
    cwd: repo.root,
    env: repo.env,
    stdio: "pipe",
  });
  expect(patch.toString("latin1")).toContain(" # Größe");
  await repo.cli("delete");

  expect(readFileSync(file)).toEqual(latin(HEAD + LIGHT));
  expect(statSync(file).mode).toBe(mode);
});

test("uncommitted changes need --force, unless apply itself made them", async (t) => {
  const text = HEAD + LIGHT + HEAVY + AGAIN + check("test_third", 1, 3);
  const repo = await auditedRepo(t, { [PATH]: text }, ["test_again", "test_third", "test_heavy"]);
  await repo.cli("apply", "test_third");
  await repo.cli("apply", "test_again");
  expect(repo.read(PATH)).toBe(HEAD + LIGHT + HEAVY);

  const mine = repo.replace(PATH, HEAD, `${HEAD}# Mine.\n`);
  expect((await repo.cli("apply", "test_heavy")).stderr).toContain("use --force");
  expect(repo.read(PATH)).toBe(mine);

  await repo.cli("apply", "test_heavy", "--force");
  expect(repo.read(PATH)).toBe(`${HEAD}# Mine.\n${LIGHT}`);
});

test("edits that do harm are rolled back, each with its reason, and the rest proceed", async (t) => {
  const order =
    "SEEN = []\n\n\ndef test_fills():\n    SEEN.append(1)\n\n\ndef test_reads():\n    assert SEEN\n";
  const skipped = `import pytest\n\n\n@pytest.mark.skip\ndef test_idle(): ...\n\n\ndef test_busy(): ...\n`;
  const rows = check("test_one", 1, 3) + check("test_two", 2, 3);
  const files = {
    [PATH]: HEAD + LIGHT + HEAVY + rows + AGAIN,
    "tests/test_order.py": order,
    "tests/test_skipped.py": skipped,
    "pytest.ini": "[pytest]\naddopts = -x\n",
    "tests-diet.config.json": '{"evidenceSeconds": 0}',
  };
  const repo = await auditedRepo(t, files, [
    "test_again",
    "test_fills",
    { test: "test_busy", reliesOn: ["test_idle"] },
    { test: "test_heavy", code: check("test_heavy", 501, 8) },
    { test: ["test_one", "test_two"], code: check("test_small", 1, 3), author: "rule" },
  ]);

  const { code, stdout } = await repo.cli("apply", "--all", "--json");

  const result = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(result.applied.map(({ id }) => id)).toEqual(["test_again"]);
  expect(reasonsIn(result.skipped).test_busy).toContain("test_idle, which does not pass here");
  expect(reasonsIn(result.rolledBack)).toEqual({
    test_fills: expect.stringContaining("test_reads went from 1 passed to 1 failed"),
    test_heavy: expect.stringContaining("the new code failed (assert 7 == 8"),
    test_one: expect.stringContaining("the rows went from 2 passed to 1 passed"),
    test_two: expect.stringContaining("the rows went from 2 passed to 1 passed"),
  });
  expect(repo.read(PATH)).toBe(HEAD + LIGHT + HEAVY + rows);
  expect(repo.git("status", "--porcelain")).toBe(`M ${PATH}`);
});

test("a rewrite must still kill what the original killed", async (t) => {
  const repo = await auditedRepo(t, { [PATH]: HEAD + LIGHT + HEAVY }, [
    { test: "test_light", code: "def test_light():\n    assert fee(500)" },
    { test: "test_heavy", code: check("test_over_the_limit", 501, 7) },
  ]);

  const { stderr } = await repo.cli("apply", "--all");

  expect(stderr).toContain("test_light was put back: the new code lets a fault through");
  expect(repo.read(PATH)).toBe(HEAD + LIGHT + check("test_over_the_limit", 501, 7));
});

test("without pytest, Python files stay as they are, and other languages need none", async (t) => {
  const kept = 'test("kept", () => {});\n';
  const files = {
    [PATH]: HEAD + LIGHT + AGAIN,
    "web/a.test.js": `${kept}test("extra", () => {});\n`,
  };
  const repo = await auditedRepo(t, files, ["test_again", "extra"]);

  const failed = await repo.cli("apply", "--python", "no-such-python");
  expect(failed).toMatchObject({ code: 2, stderr: expect.stringContaining("Nothing was edited") });
  expect(repo.git("status", "--porcelain")).toBe("");

  await repo.cli("apply", "--python", "no-such-python", "--only", "web/");
  expect(repo.read("web/a.test.js")).toBe(kept);
});

test("an unknown id is an error, and nothing is edited", async (t) => {
  const repo = await auditedRepo(t, { [PATH]: HEAD + LIGHT + AGAIN }, ["test_again"]);
  const { code, stderr } = await repo.cli("apply", "test_again", "nope");
  expect([code, stderr]).toEqual([1, expect.stringContaining("No finding has the id nope")]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a project in a subfolder loses a whole file, and keeps a dirty one", async (t) => {
  const repo = createRepo(t, {
    "api/pytest.ini": "",
    "api/test_gone.py": "def test_gone(): ...\n",
    "api/test_mine.py": "def test_mine(): ...\ndef test_other(): ...\n",
  });
  const api = {
    root: join(repo.root, "api"),
    write: (files) => {
      for (const [path, text] of Object.entries(files)) repo.write({ [`api/${path}`]: text });
    },
  };
  await storeFindings(api, ["test_gone", "test_mine"]);
  repo.replace("api/test_mine.py", "def test_other", "# Mine.\ndef test_other");

  const { stderr } = await repo.cli("apply", "--root", "api");

  expect(stderr).toContain("test_mine is in a file with uncommitted changes");
  expect(repo.git("status", "--porcelain")).toBe("D api/test_gone.py\n M api/test_mine.py");
});

test("a test that has come to cite a bug since the audit stays, in any language", async (t) => {
  const script = 'test("adds", () => {});\n\ntest("adds again", () => {});\n';
  const files = { [PATH]: HEAD + LIGHT + AGAIN, "a.test.js": script };
  const repo = await auditedRepo(t, files, ["test_again", "adds again"]);
  repo.replace(PATH, "def test_again", "# Regression for #412.\ndef test_again");
  repo.replace("a.test.js", 'test("adds again', '// See ABC-123.\ntest("adds again');
  repo.commit();

  const { stderr } = await repo.cli("apply");

  expect(repo.git("status", "--porcelain")).toBe("");
  expect(stderr.match(/cites a bug, which it did not at the audit/g)).toHaveLength(2);
});

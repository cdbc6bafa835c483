import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIST } from "../support/paths.js";
import { createRepo, run } from "../support/repo.js";

const check = (name, call, value) => `\n\ndef ${name}():\n\tassert ${call} == ${value}\n`;
const TESTS = `\uFEFFfrom post import fee, tip\n${check("test_fee", "fee(3)", 6)}${check("test_tip", "tip(9)", 10)}`;
const [POST, TEST_FILE] = ["post.py", "prüf stand/test_größe.py"];
const PROJECT = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  [POST]: "\uFEFFdef fee(grams):\n\treturn grams * 2\n\n\ndef tip(n):\n\treturn n + 1\n",
  [TEST_FILE]: TESTS,
};

/** Each gives the folder to work in, from a repository whose default branch is `trunk`. */
const CHECKOUTS = {
  "a clone with Windows line ends, in folders with spaces and other scripts": (repo) => {
    repo.git("clone", "--config=core.autocrlf=true", ".", "../мой código (1)");
    repo.env.TMPDIR = join(repo.scratch, "tëmp files");
    mkdirSync(repo.env.TMPDIR);
    return "../мой código (1)";
  },
  "a worktree with a detached head and a submodule, entered through a link": (repo, t) => {
    const library = createRepo(t, { "theirs.py": "X = 1\n" });
    const allowed = ["-c", "protocol.file.allow=always", "submodule"];
    repo.git(...allowed, "add", library.root, "lib");
    repo.commit();
    repo.git("worktree", "add", "--detach", "../worktree");
    repo.git("-C", "../worktree", ...allowed, "update", "--init");
    symlinkSync(join(repo.scratch, "worktree"), join(repo.scratch, "link"), "junction");
    return "../link";
  },
};

test.concurrent.for(Object.keys(CHECKOUTS))(
  "%s is recorded, narrowed, measured and edited like any other",
  async (name, t) => {
    const repo = createRepo(t, PROJECT);
    repo.git("branch", "--move", "trunk");
    const folder = CHECKOUTS[name](repo, t);
    const options = { cwd: join(repo.root, folder), env: repo.env };
    const cli = async (...args) =>
      JSON.parse(
        (await run(process.execPath, [join(DIST, "cli.js"), ...args, "--json"], options)).stdout,
      );
    const [post, tests] = [POST, TEST_FILE].map((path) => `${folder}/${path}`);
    const saved = repo.read(tests);
    const twin = check("test_again", "fee(3)", 6).replaceAll("\n", /\r?\n/.exec(saved)[0]);

    await cli("record");
    repo.replace(post, "n + 1", "n + 2");
    const narrowed = await cli("test");
    repo.replace(post, "n + 2", "n + 1");
    repo.write({ [tests]: saved + twin });
    const audit = await cli("audit", "--no-model", "--base=trunk");
    await cli("apply", "--force");

    expect(narrowed.run.results).toMatchObject([
      { id: `${TEST_FILE}::test_tip`, outcome: "failed" },
    ]);
    expect(audit.scope).toEqual([`${TEST_FILE}::test_again`]);
    expect(audit.findings[0].evidence.mutantsKilled).toBeGreaterThan(0);
    expect(repo.read(tests)).toBe(saved);
  },
);

test("with a map, a change inside a submodule or to a link's target reaches its test", async (t) => {
  const library = createRepo(t, { "rates.py": "VAT = 20\n" });
  const repo = createRepo(t, {
    "a.txt": "a",
    "b.txt": "b",
    "test_a.py": `from lib import rates
def test_rate(): assert rates.VAT == 20
def test_link(): assert open("link.txt").read() == "a"
`,
  });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
  symlinkSync("a.txt", join(repo.root, "link.txt"));
  repo.commit();
  await repo.cli("record");

  repo.write({ "link.txt": null });
  symlinkSync("b.txt", join(repo.root, "link.txt"));
  expect((await repo.cli("test")).stdout).toContain("FAILED test_a.py::test_link");
  repo.git("restore", "link.txt");
  await repo.cli("test");

  repo.write({ "lib/rates.py": "VAT = 21\n" });
  expect((await repo.cli("test")).stdout).toContain("FAILED test_a.py::test_rate");
});

test("a tracked folder that has become a file stops neither a test run nor an audit", async (t) => {
  const repo = createRepo(t, { ...PROJECT, "data/old/a.py": "" });
  await repo.cli("record");
  repo.git("mv", "data", "moved");
  repo.git("reset");
  repo.write({ data: "" });

  const results = [
    await repo.cli("test"),
    await repo.cli("audit", "--no-model", "--evidence-seconds=0"),
  ];

  expect(results).toMatchObject([{ code: 0 }, { code: 0 }]);
});

import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { UserError } from "../../src/domain/errors.ts";
import { readJournal } from "../../src/edit/journal.ts";
import { contentHash } from "../../src/system/hash.ts";
import { storeFindings } from "../support/edits.js";
import { DIST } from "../support/paths.js";
import { createRepo } from "../support/repo.js";

const PATH = "test_it.py";
/** With the edit in place, pytest waits here for as long as the file `hold` exists. */
const KEPT = `import pathlib, time


def test_kept():
    home = pathlib.Path.home()
    while "def test_" + "extra" not in open(__file__).read() and (home / "hold").exists():
        (home / "waiting").touch()
        time.sleep(0.02)
`;
const WHOLE = `${KEPT}\n\ndef test_extra(): ...\n`;

/** An apply that has made its edits and is in the middle of verifying them. */
async function heldApply(t) {
  const repo = createRepo(t, {
    [PATH]: WHOLE,
    "test_gone.py": "def test_only(): ...\n",
    ".gitignore": ".pytest_cache\n",
  });
  await storeFindings(repo, ["test_extra", "test_only"]);
  repo.write({ "../hold": "" });
  const running = repo.cli("apply");
  await vi.waitUntil(() => repo.exists("../waiting"), { timeout: 120_000 });
  return { repo, running, release: () => repo.write({ "../hold": null }) };
}

test.skipIf(process.platform === "win32")("an interrupt puts every file back", async (t) => {
  const { repo, running } = await heldApply(t);
  running.child.kill("SIGINT");
  expect((await running).code).toBe(130);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a second apply is refused while the first goes on to finish", async (t) => {
  const { repo, running, release } = await heldApply(t);
  const second = await repo.cli("apply");
  release();
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("is running") });
  expect((await running).code).toBe(0);
  expect(repo.read(PATH)).toBe(KEPT);
});

test("after a kill, the next apply undoes what it can and explains the rest", async (t) => {
  const { repo, running, release } = await heldApply(t);
  running.child.kill("SIGKILL");
  release();
  await running;
  repo.write({ [PATH]: `${KEPT}# Mine.\n` });

  expect((await repo.cli("apply", "--dry-run")).stderr).toContain("An apply has not finished");
  const { stderr } = await repo.cli("apply", "--only", "nothing/");

  expect(stderr).toContain("its unverified edit of test_gone.py is undone");
  expect(repo.git("status", "--porcelain")).toBe(`M ${PATH}`);
  expect(repo.read(PATH)).toBe(`${KEPT}# Mine.\n`);
  const [, copy] = /earlier text is in .*(\.tests-diet.*\.txt)/.exec(stderr);
  expect(repo.read(copy)).toBe(WHOLE);
});

test("a file that the user saves during verification keeps their text", async (t) => {
  const { repo, running, release } = await heldApply(t);
  repo.write({ [PATH]: `${KEPT}# Mine.\n` });
  release();
  expect(await running).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("changed while"),
  });
  expect(repo.read(PATH)).toBe(`${KEPT}# Mine.\n`);
  expect(repo.exists("test_gone.py")).toBe(true);
});

const SCRIPTS = {
  "a.test.js": 'test("a1", () => {});\ntest("a2", () => {});\n',
  "b.test.js": `test("b1", () => {});\ntest("b2", () => {});\n${"// Padding.\n".repeat(400)}`,
};

test.skipIf(process.platform === "win32")(
  "a write that finds no room changes no file",
  async (t) => {
    const repo = createRepo(t, SCRIPTS);
    await storeFindings(repo, ["a2", "b2"]);
    const limited = ["-c", 'ulimit -f 2; exec "$@"', "sh", process.execPath, join(DIST, "cli.js")];
    const { code, stderr } = await repo.run("sh", ...limited, "apply");
    expect([code, stderr]).toEqual([1, expect.stringContaining("Check free space")]);
    expect(repo.git("status", "--porcelain")).toBe("");
  },
);

test.for(["../outside.txt", ".git/description"])("a journal cannot reach %s", async (path, t) => {
  const repo = createRepo(t, SCRIPTS);
  await storeFindings(repo, []);
  const files = [{ path, original: btoa("forged"), mode: 0o644, written: [contentHash("real")] }];
  repo.write({
    [path]: "real",
    ".tests-diet/apply-journal.json": JSON.stringify({ version: 1, files }),
  });
  expect((await repo.cli("apply")).stderr).toContain("outside the project's files");
  expect(repo.read(path)).toBe("real");
});

test("a damaged journal is refused with a remedy", (t) => {
  const repo = createRepo(t);
  const whole = JSON.stringify({
    version: 1,
    files: [{ path: "a", original: "", mode: 1, written: [] }],
  });
  const damaged = fc.oneof(
    fc.json(),
    fc.nat(whole.length - 1).map((end) => whole.slice(0, end)),
  );
  fc.assert(
    fc.property(damaged, (text) => {
      repo.write({ "apply-journal.json": text });
      expect(() => readJournal(repo.root)).toThrow(UserError);
    }),
    { seed: 20270102 },
  );
});

import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { writeAtomically } from "../../src/system/storage.ts";
import { DIST } from "../support/paths.js";
import { createRepo, scratchFolder } from "../support/repo.js";
import { affectedFiles } from "../support/test-report.js";

vi.mock("node:fs", { spy: true });

const FEE = "def fee(grams):\n    return grams * 2\n";
const check = (name) => `\n\ndef ${name}():\n    assert fee(3) == 6\n`;
const TWINS = `from post import fee\n${check("test_fee")}${check("test_again")}`;
const PROJECT = { "post.py": FEE, "test_post.py": TWINS };
const mapOf = (repo) => readFileSync(join(repo.root, ".tests-diet/map.bin"));

describe.skipIf(process.platform === "win32").concurrent("a run that finds no room", () => {
  /** Files stop growing at `blocks` of 512 bytes, or of 1,024 in some shells. */
  const limited = (repo, blocks, ...args) =>
    repo.run(
      "sh",
      "-c",
      `ulimit -f ${blocks}; exec "$@"`,
      "sh",
      process.execPath,
      join(DIST, "cli.js"),
      ...args,
    );

  test.for([
    ["at all", 0],
    ["for its recording", 2],
  ])("%s is not green, and leaves the failing tests due", async ([, blocks], t) => {
    const repo = createRepo(t, PROJECT);
    await repo.cli("record");
    repo.replace("post.py", "* 2", "* 3");

    const { code, stderr } = await limited(repo, blocks, "test");

    expect(code).not.toBe(0);
    expect(stderr).not.toMatch(/^ +at .*\.js:\d/m);
    expect((await repo.cli("test")).stdout).toMatch(/^2 failed/m);
  });

  test("for the map still gives its verdict, and keeps the old map", async (t) => {
    const noise = Array.from({ length: 20_000 }, (_, n) => Math.sin(n)).join("");
    const repo = createRepo(t, { ...PROJECT, "post.py": `${FEE}# ${noise}\n` });
    await repo.cli("record");
    const stored = mapOf(repo);
    repo.replace("post.py", "grams * 2", "2 * grams");

    const { code, stdout } = await limited(repo, 100, "test");

    expect([code, stdout]).toEqual([0, expect.stringMatching(/^2 passed/)]);
    expect(mapOf(repo).equals(stored)).toBe(true);
  });
});

test.concurrent.for([
  ["recording", ["record"], "TESTS_DIET_RECORDING"],
  ["trying mutants", ["audit", "--no-model", "--fresh"], "TESTS_DIET_SCRATCH"],
])("a kill while %s changes no source and loses no result", async ([, args, stage], t) => {
  const waits = `import os, pathlib, time
if "${stage}" in os.environ and "HOLD" in os.environ:
    pathlib.Path(os.environ["HOLD"]).touch()
    time.sleep(120)
`;
  const repo = createRepo(t, { ...PROJECT, "conftest.py": waits });
  await repo.cli("audit", "--no-model", "--evidence-seconds=0");
  const stored = repo.read(".tests-diet/tests-diet.json");
  Object.assign(repo.env, { HOLD: join(repo.scratch, "held"), TMPDIR: repo.scratch });

  const running = repo.cli(...args);
  await vi.waitUntil(() => repo.exists("../held"), 120_000);
  running.child.kill("SIGKILL");
  await running;
  delete repo.env.HOLD;

  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.read(".tests-diet/tests-diet.json")).toBe(stored);
  expect(await affectedFiles(repo)).toBe("none");
  expect((await repo.cli("apply")).stdout).toContain("1 deleted");
});

test("a test that kills Python makes an audit incomplete, and lets no edit through unchecked", async (t) => {
  const dies = "import os\ndef test_dies():\n    os._exit(0)\n";
  const repo = createRepo(t, { ...PROJECT, "test_post.py": TWINS.replace("\n", `\n${dies}`) });

  const audit = await repo.cli("audit", "--no-model");
  await repo.cli("apply");

  expect(audit).toMatchObject({ code: 2, stdout: expect.stringContaining("test_dies") });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a module that is nested past the limit selects all that import it", async (t) => {
  const repo = createRepo(t, { ...PROJECT, "test_other.py": "def test_other(): pass\n" });
  await repo.cli("record");
  repo.write({ "post.py": `${FEE}X = ${"[".repeat(100_000)}${"]".repeat(100_000)}\n` });

  expect(await affectedFiles(repo)).toEqual(["test_post.py"]);
});

test("a file that Windows holds open for a moment is still replaced", (t) => {
  const path = join(scratchFolder(t), "state.json");
  vi.mocked(renameSync).mockImplementationOnce(() => {
    throw Object.assign(new Error("held open"), { code: "EPERM" });
  });

  writeAtomically(path, "new");

  expect(readFileSync(path, "utf8")).toBe("new");
});

test.for([
  ["through a file", "file/x"],
  ["onto a folder", "folder"],
])("a write %s is refused with its remedy", ([, path], t) => {
  const repo = createRepo(t, { file: "" });
  mkdirSync(join(repo.root, "folder"));

  expect(() => writeAtomically(join(repo.root, path), "")).toThrow("Could not write");
  expect(repo.git("status", "--porcelain")).toBe("");
});

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { affectedFiles } from "../support/test-report.js";

const PROJECT = { "a.py": "", "b.py": "", "test_a.py": "import a\n", "test_b.py": "import b\n" };
const EDIT = { "a.py": "X = 1\n" };

/** `feature` edits a.py and is checked out; the default branch has since edited b.py. */
function forked(t, defaultBranch) {
  const repo = createRepo(t, PROJECT);
  repo.git("branch", "--move", defaultBranch);
  repo.git("branch", "feature");
  repo.commit({ "b.py": "Y = 1\n" });
  repo.git("switch", "feature");
  repo.commit(EDIT);
  return repo;
}

function cloneOf(repo, ...options) {
  const clone = join(repo.scratch, "clone");
  repo.git("clone", ...options, pathToFileURL(repo.root).href, clone);
  return clone;
}

test("the base is where the branch left the default one, on a detached head too", async (t) => {
  const repo = forked(t, "master");
  repo.git("switch", "--detach");

  expect(await affectedFiles(repo)).toEqual(["test_a.py"]);
});

test("the remote tells the default branch, whatever its name", async (t) => {
  const repo = forked(t, "stable");
  repo.git("switch", "stable");
  const clone = cloneOf(repo);
  repo.git("-C", clone, "switch", "feature");

  expect(await affectedFiles(repo, "--root", clone)).toEqual(["test_a.py"]);
});

test("everything runs when the default branch cannot be told", async (t) => {
  const repo = forked(t, "stable");
  const empty = createRepo(t);
  empty.write(PROJECT);

  expect(await affectedFiles(repo)).toBe("all");
  expect(await affectedFiles(empty)).toBe("all");
});

test("a shallow clone with no common history compares with the base itself", async (t) => {
  const repo = forked(t, "main");
  const clone = cloneOf(repo, "--depth=1", "--no-single-branch");

  const files = await affectedFiles(repo, "--root", clone, "--base", "main");

  expect(files).toEqual(["test_a.py", "test_b.py"]);
});

test("a linked worktree sees its own changes", async (t) => {
  const repo = forked(t, "main");
  repo.git("switch", "main");
  repo.git("worktree", "add", "../worktree", "feature");

  expect(await affectedFiles(repo, "--root", "../worktree")).toEqual(["test_a.py"]);
});

test("an unknown base gets one message", async (t) => {
  const { code, stderr } = await createRepo(t, PROJECT).cli("test", "--base=--output=oops");

  expect(code).toBe(1);
  expect(stderr).toMatch(/^tests-diet: The base "--output=oops" is not a branch.*\n$/);
});

test("uncommitted and untracked files count, but not what a run leaves behind", async (t) => {
  const repo = createRepo(t, PROJECT);
  repo.git("branch", "--move", "only");
  repo.write({ ...EDIT, "new tëst/test_new.py": "", ".coverage": "", "__pycache__/a.pyc": "" });
  repo.write({ "env/pyvenv.cfg": "", "env/lib/test_theirs.py": "" });

  expect(await affectedFiles(repo)).toEqual(["new tëst/test_new.py", "test_a.py"]);
});

test("in a monorepo, paths count from the project, and a change outside it runs everything", async (t) => {
  const inApp = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text]));
  const repo = createRepo(t, { ...inApp(PROJECT), "lib/shared.py": "" });
  repo.write({ ...inApp(EDIT), "README.md": "words" });
  expect(await affectedFiles(repo, "--root", "app")).toEqual(["test_a.py"]);

  repo.write({ "lib/shared.py": "X = 1\n" });

  expect(await affectedFiles(repo, "--root", "app")).toBe("all");
});

test("imports are followed through a submodule, and a change in it runs everything", async (t) => {
  const library = createRepo(t, { "bridge.py": "import a\n" });
  const repo = createRepo(t, { ...PROJECT, "test_c.py": "from vendor import bridge\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor");
  repo.commit();
  repo.write(EDIT);
  expect(await affectedFiles(repo)).toEqual(["test_a.py", "test_c.py"]);

  repo.write({ "vendor/bridge.py": "" });

  expect(await affectedFiles(repo)).toBe("all");
});

test("a change behind a symbolic link runs everything", async (t) => {
  const repo = createRepo(t, PROJECT);
  symlinkSync("a.py", join(repo.root, "alias.py"));
  repo.commit({ "test_b.py": "import alias\n" });
  repo.write(EDIT);

  expect(await affectedFiles(repo)).toBe("all");
});

import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { passing, testReport } from "../support/test-report.js";

const WAIT = { timeout: 60_000, interval: 100 };

/** Starts a child, writes both process ids to `pids`, and then does `ending`. */
function spawner(ending, options = "") {
  return `import os, pathlib, subprocess, sys, time
def test_spawns():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"]${options})
    pathlib.Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}")
    os.rename("pids.tmp", "pids")
    ${ending}
`;
}

function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    if (process.platform === "win32") return true;
    // Where nothing reaps orphans, as in a container, a dead one stays as a zombie.
    return !execFileSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).includes("Z");
  } catch {
    return false;
  }
}

const survivors = (repo) => () => repo.read("pids").split(" ").filter(isRunning);

test.for([
  ["calls os._exit(0)", "os._exit(0)", [], /Python died here \(exit code 0\)/],
  ["crashes the interpreter", "os.abort()", [], /Python died here/],
  ["kills its xdist worker", "os._exit(0)", ["-n", "1"], /Python died here/],
  ["ends the session with code 0", "pytest.exit('bye', returncode=0)", [], /Stopped pytest.*bye/],
])("a test that %s is named as the failure", async ([, body, args, message], t) => {
  const repo = createRepo(t, {
    "test_a.py": `import os, pytest\n${passing("test_first")}\ndef test_bad():\n    ${body}\n`,
  });

  const { code, outcomes, digest } = await testReport(repo, "--all", "--", ...args);

  expect(code).toBe(1);
  expect(outcomes).toEqual({ "test_a.py::test_first": "passed", "test_a.py::test_bad": "failed" });
  expect(digest[0].failure.message).toMatch(message);
});

test("a file that exits while it is imported is named as the failure", async (t) => {
  const repo = createRepo(t, { "test_a.py": "import os\nos._exit(0)\n" });

  const { code, digest } = await testReport(repo, "--all");

  expect(code).toBe(1);
  expect(digest).toMatchObject([{ ids: ["test_a.py"], failure: { phase: "collect" } }]);
});

test("a test that hangs is stopped and named, and so is the daemon that it started", async (t) => {
  const repo = createRepo(t, {
    "tests-diet.config.json": '{"hangSeconds": 5}',
    "test_a.py": spawner("time.sleep(300)", ", start_new_session=True"),
  });

  const { code, digest } = await testReport(repo, "--all");

  expect(code).toBe(1);
  expect(digest[0].ids).toEqual(["test_a.py::test_spawns"]);
  expect(digest[0].failure.message).toContain("Hung: stopped after 5 s");
  await expect.poll(survivors(repo), WAIT).toEqual([]);
});

// Windows has neither process groups nor these signals.
if (process.platform !== "win32") {
  test("a child that a passing test leaves running ends with the run", async (t) => {
    const repo = createRepo(t, { "test_a.py": spawner("pass") });

    const { code } = await repo.cli("test", "--all", "--", "-s");

    expect(code).toBe(0);
    await expect.poll(survivors(repo), WAIT).toEqual([]);
  });

  test.for([
    ["SIGINT", 130],
    ["SIGKILL", null],
  ])("no process outlives a %s to tests-diet", async ([signal, exitCode], t) => {
    const repo = createRepo(t, { "test_a.py": spawner("time.sleep(300)") });
    repo.env.TMPDIR = repo.scratch;
    const running = repo.cli("test", "--all");
    await expect.poll(() => repo.exists("pids"), WAIT).toBe(true);

    running.child.kill(signal);

    expect((await running).code).toBe(exitCode);
    await expect.poll(survivors(repo), WAIT).toEqual([]);
  });
}

test.for([
  ["captured", []],
  ["passed through", ["-s"]],
])("a gigabyte of %s output is never held in memory", async ([, args], t) => {
  const repo = createRepo(t, {
    "test_a.py": `import tracemalloc
def test_floods():
    tracemalloc.start()
    for _ in range(1000):
        print("x" * 1_000_000)
    assert 1 == 2

def test_memory():
    assert tracemalloc.get_traced_memory()[1] < 50_000_000
`,
  });
  const hook = "process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
  repo.env.NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(hook)}`;

  const { stdout, stderr } = await repo.cli("test", "--all", "--", ...args);

  expect(stdout).toMatch(/::test_floods\n +assert 1 == 2.*1 failed, 1 passed/s);
  expect(Number(/^\d+$/m.exec(stderr)) / 1024, "peak MiB").toSatisfy(
    (peak) => peak > 0 && peak < 400,
  );
});

test("tests that change folder or mock the standard library do not disturb the results", async (t) => {
  const repo = createRepo(t, {
    "unit/test_a.py": `import os, pytest
from unittest import mock

@pytest.fixture(scope="module")
def mocked():
    with mock.patch("json.dumps"), mock.patch("builtins.open"):
        yield

def test_moves(tmp_path):
    os.chdir(tmp_path)

def test_fails():
    assert 1 == 2

def test_mocks(mocked): pass
def test_last(mocked): pass
`,
  });

  const { run, digest } = await testReport(repo, "--all");

  expect(run.results.map(({ outcome }) => outcome)).toEqual([
    "passed",
    "failed",
    "passed",
    "passed",
  ]);
  expect(digest[0].failure.location).toMatchObject({ path: "unit/test_a.py", line: 13 });
});

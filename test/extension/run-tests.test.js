import { expect, test, vi } from "vitest";
import { piIn, SHOP } from "./shop.js";

const EXPERIMENT = 'import cart\n\nopen("experiment-ran", "w").close()\n';

test("an edit runs only its tests: one line on green, the digest on red", async (t) => {
  const { pi, edit } = await piIn(t, SHOP);
  expect(await pi.use("run_tests")).toMatch(/^No tests to run: .+ no cause to write a test\.$/);

  await edit("tax.py", "amount * 2", "2 * amount");
  expect(await pi.use("run_tests")).toMatch(/^1 passed.{0,180}$/);

  const breaking = { path: "tax.py", edits: [{ oldText: "2 * amount", newText: "3 * amount" }] };
  const { results } = await pi.turn(
    { name: "edit", input: breaking },
    { name: "run_tests", input: {} },
  );
  expect(results[1]).toMatch(/^FAILED tests\/test_tax\.py::test_tax\n.*assert 6 == 4/);
  expect(pi.records.findLast(({ type }) => type === "tool_execution_end").isError).toBe(true);
});

test("files, tests, base, all and args each steer the run", async (t) => {
  const prepare = (repo) =>
    repo.commit({ "tax.py": "def with_tax(amount):\n    return amount + 2\n" });
  const { pi } = await piIn(t, SHOP, { prepare });
  const run = (input) => pi.use("run_tests", input);

  expect(await run({ base: "HEAD~1", files: [], tests: [] })).toMatch(/^1 passed/);
  expect(await run({ files: ["./cart.py"] })).toMatch(/^2 passed/);
  expect(await run({ tests: ["tests/test_cart.py::test_count"] })).toMatch(/^1 passed/);
  expect(await run({ all: true })).toMatch(/^3 passed/);
  expect(await run({ all: true, args: ["-k", "not total"] })).toMatch(/^2 passed/);
  expect(await run({ tests: ["tests/test_gone.py"] })).toBe("tests/test_gone.py does not exist.");
  expect(await run({ base: "nowhere" })).toContain('"nowhere" is not a branch');
});

test("files that the agent writes count though git ignores them", async (t) => {
  const { pi } = await piIn(t, SHOP);

  await pi.use("write", { path: "tests/test_new.py", content: "def test_new():\n    assert []\n" });
  await pi.use("write", {
    path: "tests/local_test.py",
    content: "def test_own():\n    assert 0\n",
  });

  for (const input of [{}, { all: true }]) {
    const digest = await pi.use("run_tests", input);
    expect(digest).toContain("tests/test_new.py::test_new");
    expect(digest).toContain("tests/local_test.py::test_own");
  }
});

test("runs narrow from files to tests as the map builds up", async (t) => {
  const { pi, edit } = await piIn(t, SHOP);

  await edit("cart.py", "sum(prices)", "sum(prices, 0)");
  expect(await pi.use("run_tests")).toMatch(/^2 passed/);

  await edit("cart.py", "len(prices)", "len(list(prices))");
  expect(await pi.use("run_tests")).toMatch(/^1 passed/);
});

test("a script named like a test outside the test folders never runs", async (t) => {
  const { repo, pi, edit } = await piIn(t, { ...SHOP, "lab/test_v2.py": EXPERIMENT });
  await edit("cart.py", "sum(prices)", "sum(prices, 0)");

  expect(await pi.use("run_tests")).toMatch(/^2 passed.* Left out 1 file outside testDirs/);
  expect(await pi.use("run_tests", { all: true })).toMatch(/^3 passed/);
  expect(await pi.use("run_tests", { tests: ["."] })).toMatch(/^3 passed/);
  expect(await pi.use("run_tests", { tests: ["lab/test_v2.py"] })).toContain(
    "not part of the suite",
  );
  expect(repo.exists("experiment-ran")).toBe(false);
});

test(".pi/targeted-tests.json names the folders, the runner and what to ignore", async (t) => {
  const settings = {
    testDirs: ["./tests/", "checks", "missing"],
    scanExclude: ["vendored"],
    runner: ["python", "-X", "mine", "-m", "pytest"],
  };
  const { repo, pi, edit } = await piIn(t, {
    ...SHOP,
    "pytest.ini": "[pytest]\npythonpath = .\ntestpaths = tests\n",
    ".pi/targeted-tests.json": JSON.stringify(settings),
    "checks/test_runner.py":
      'import sys\n\nimport tax\n\n\ndef test_runner():\n    assert "mine" in sys._xoptions\n',
    "tests/vendored/test_theirs.py": EXPERIMENT,
  });

  await pi.use("write", { path: "vendored/data.bin", content: "new" });
  await edit("tax.py", "amount * 2", "2 * amount");

  expect(await pi.use("run_tests")).toMatch(/^2 passed/);
  expect(await pi.use("run_tests", { all: true })).toMatch(/^4 passed/);
  expect(repo.exists("experiment-ran")).toBe(false);
});

test("500 failures with one cause take under 2,000 characters", async (t) => {
  const table = `import pytest
from tax import with_tax


@pytest.mark.parametrize("amount", range(500))
def test_amount(amount):
    assert with_tax(amount) == amount * 2
`;
  const { pi, edit } = await piIn(t, { ...SHOP, "tests/test_tax.py": table });
  await edit("tax.py", "amount * 2", "amount * RATE");

  const digest = await pi.use("run_tests");

  expect(digest).toMatch(/NameError: name 'RATE' is not defined.*500 failed/s);
  expect(digest.length).toBeLessThan(2000);
});

test.for([
  ["cancelling the turn", (pi) => pi.send("abort")],
  ["ending pi", (pi) => pi.close()],
])("%s stops pytest", async ([, stop], t) => {
  const hanging = `import os, pathlib, time


def test_hangs():
    pathlib.Path("draft").write_text(str(os.getpid()))
    os.rename("draft", "pid")
    time.sleep(600)
`;
  const { repo, pi } = await piIn(t, { "tests/test_slow.py": hanging });
  const running = pi.use("run_tests", { all: true });
  await vi.waitUntil(() => repo.exists("pid"), { timeout: 120_000 });

  await Promise.allSettled([running, stop(pi)]);

  expect(() => process.kill(Number(repo.read("pid")), 0)).toThrow("ESRCH");
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { piIn, SHOP } from "./shop.js";

const SETTINGS = ".pi/targeted-tests.json";

async function offerOf(pi) {
  const { system, tools } = await pi.turn();
  const { commands } = await pi.send("get_commands");
  return {
    policy: system.includes("Do not run the whole suite"),
    tool: tools.includes("run_tests"),
    command: commands.some(({ name }) => name === "prune-tests"),
    skills: commands.filter(({ source }) => source === "skill").length,
  };
}

test("in a pytest project, pi gains the tool, the policy, the command and two skills", async (t) => {
  const { pi } = await piIn(t, SHOP);

  expect(await offerOf(pi)).toEqual({ policy: true, tool: true, command: true, skills: 2 });
});

test.for([
  ["in another language's project", { "tests/cart.test.js": "", "tool.py": "" }],
  ["when it is disabled", { ...SHOP, [SETTINGS]: '{ "enabled": false }' }],
  ["outside git", SHOP, (repo) => rmSync(join(repo.root, ".git"), { recursive: true })],
])("it does nothing %s", async ([, files, prepare], t) => {
  const { repo, pi, bash } = await piIn(t, files, { prepare });

  expect(await offerOf(pi)).toMatchObject({ policy: false, tool: false, command: false });
  expect(await bash("pytest")).toContain("test session starts");
  expect(pi.records.filter(({ type }) => type.startsWith("extension_"))).toEqual([]);
  expect(repo.exists(".tests-diet")).toBe(false);
});

test("a misspelt setting is shown to the user", async (t) => {
  const { pi } = await piIn(t, { ...SHOP, [SETTINGS]: '{ "testDir": ["tests"] }' });

  await pi.turn();

  const notice = pi.records.find(({ method }) => method === "notify");
  expect(notice.message).toContain('did you mean "testDirs"?');
});

test("bash blocks the whole suite, and trims a targeted run without hiding anything", async (t) => {
  const { repo, bash, edit } = await piIn(t, SHOP);

  expect(await bash("touch ran; python -m pytest | tail")).toMatch(/^Blocked.*run_tests/);
  expect(repo.exists("ran")).toBe(false);
  expect(await bash("echo before; pytest -v tests/test_cart.py; echo after")).toMatch(
    /^before\n=+ 2 passed in \S+ =+\r?\nafter\s*$/,
  );

  await edit("tax.py", "amount * 2", "amount");
  expect(await bash("pytest tests/test_tax.py")).toMatch(
    /^=+ FAILURES =+.*assert 2 == 4.*1 failed in .*Command exited with code 1$/s,
  );
});

test.for([
  ["PI_ALLOW_FULL_TESTS", {}],
  ["RUN_ALL", { [SETTINGS]: '{ "allowFullEnv": "RUN_ALL" }' }],
])("%s=1 lifts the guard", async ([variable, settings], t) => {
  const { bash } = await piIn(t, { ...SHOP, ...settings }, { env: { [variable]: "1" } });

  expect(await bash("pytest")).toContain("3 passed");
  expect(await bash(`${variable}=0 pytest`)).toContain("Blocked");
});

test("/prune-tests reports each kind of waste, with no edit and no model", async (t) => {
  const waste = `import pytest

import cart


def test_total_of_one():
    assert cart.total([1]) == 1


def test_total_of_two():
    assert cart.total([2]) == 2


def test_total_of_three():
    assert cart.total([3]) == 3


def test_counts():
    assert cart.count([]) == 0


def test_counts_again():
    assert cart.count([]) == 0


@pytest.mark.skip
def test_some_day():
    assert cart.count("ab") > cart.total([])


@pytest.mark.skip
def test_discount():
    assert cart.discount(5) == 4
`;
  const { repo, pi } = await piIn(t, { ...SHOP, "tests/test_waste.py": waste });

  await pi.send("prompt", { message: "/prune-tests" });

  const { messages } = await pi.send("get_messages");
  expect(messages).toHaveLength(1);
  expect(messages[0].content.split("\n\n")).toEqual([
    expect.stringMatching(/^Stale \(1\)\n.*test_discount/),
    expect.stringMatching(/^Always skipped \(1\)\n.*test_some_day/),
    expect.stringMatching(/^Duplicate \(1\)\n- tests\/test_waste\.py:22 delete test_counts_again/),
    expect.stringMatching(/^Mergeable \(1\)\n.*test_total_of_one, test_total_of_two/),
    expect.stringContaining("Read 10 tests in 3 files"),
  ]);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
});

test("an edit's result names the waste that it adds, and only that", async (t) => {
  const { pi, edit } = await piIn(t, SHOP);
  const addTest = (name, check) =>
    edit(
      "tests/test_cart.py",
      "def test_count",
      `def ${name}():\n    assert ${check}\n\n\ndef test_count`,
    );

  expect(await addTest("test_sum", "total([1, 2]) == 3")).toMatch(/delete test_sum: .*test_total/);
  expect(await addTest("test_both", "total([]) == count([])")).not.toContain("tests-diet");

  const content = SHOP["tests/test_tax.py"].replace("test_tax", "test_doubles");
  expect(await pi.use("write", { path: "tests/test_vat.py", content })).toContain(
    "tests/test_vat.py:4 delete test_doubles",
  );

  const rows = [1, 2, 3].map((n) => `def test_of_${n}():\n    assert count([0] * ${n}) == ${n}\n`);
  const table = ["from cart import count\n", ...rows].join("\n\n");
  expect(await pi.use("write", { path: "tests/test_rows.py", content: table })).toContain(
    "merge test_of_1, test_of_2, test_of_3",
  );
});

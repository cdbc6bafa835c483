import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { auditDropping } from "../support/graded-audit.js";
import { judging, useModel } from "../support/model-server.js";
import { createRepo } from "../support/repo.js";

const isHeavy = (id) => id.endsWith("::test_heavy");

const POST = {
  "tests-diet.config.json": '{"evidenceSeconds": 120}',
  "post.py": "def fee(grams):\n    return max(grams, 3)\n",
  "test_post.py": `from post import fee


def test_table():
    for grams, price in [(1, 3), (9, 9)]:
        assert fee(grams) == price


def test_heavy():
    assert fee(20) == 20
`,
  // Notes each pytest that is started to try mutants.
  "conftest.py": `import os

if "TESTS_DIET_SCRATCH" in os.environ:
    with open("../started", "a") as log:
        print(os.getpid(), file=log)
`,
};

function startedPytests(repo) {
  const log = join(repo.scratch, "started");
  return existsSync(log) ? readFileSync(log, "utf8").trim().split(/\s+/).map(Number) : [];
}

test("trials are repeated only when something that they depend on has changed", async (t) => {
  const repo = createRepo(t, POST);
  await auditDropping(t, repo, isHeavy);
  const started = startedPytests(repo);

  repo.commit({ "README.md": "Post\n" });
  const again = await auditDropping(t, repo, isHeavy);
  expect(again.test_heavy.grade).toBe("measured");
  expect(startedPytests(repo)).toEqual(started);

  repo.replace("test_post.py", ", (9, 9)", "");
  const weakened = await auditDropping(t, repo, isHeavy);
  expect(weakened.test_heavy.grade).toBe("lossy");
});

test("a hook that writes to pytest's terminal, and a folder that became a file, change no grade", async (t) => {
  const repo = createRepo(t, {
    ...POST,
    "notes/rates.txt": "3\n",
    "conftest.py": `def pytest_runtest_setup(item):
    item.config.pluginmanager.get_plugin("terminalreporter").write_line(item.name)
    item.config.get_terminal_writer().line("ready")
`,
  });
  rmSync(join(repo.root, "notes"), { recursive: true });
  repo.write({ notes: "3\n" });

  const findings = await auditDropping(t, repo, isHeavy);

  expect(findings.test_heavy.grade).toBe("measured");
});

test("the project's own options, encoding and line ends, and a damaged cache, change no grade", async (t) => {
  const source = '# coding: latin-1\r\ndef fee(grams):\r\n\treturn max(grams, len("é") + 2)\r\n';
  const repo = createRepo(t, {
    ...POST,
    "post.py": Buffer.from(source, "latin1"),
    "pytest.ini": "[pytest]\naddopts = -n 1 --cov=post -x --ff --basetemp=../base\n",
  });
  repo.write({ ".tests-diet/.gitignore": "*", ".tests-diet/evidence.json": '{"version": 1, "te' });

  const { test_heavy } = await auditDropping(t, repo, isHeavy);

  expect(test_heavy.grade, test_heavy.evidence.summary).toBe("measured");
});

test("where there is no fork, each trial gets a process of its own", async (t) => {
  const repo = createRepo(t, {
    ...POST,
    "conftest.py": `${POST["conftest.py"]}    vars(os).pop("fork", None)\n`,
    "post.py": "def fee(grams):\n    return 20\n",
    "test_post.py": "from post import fee\n\n\ndef test_heavy():\n    assert fee(9) > 19\n",
  });

  const { test_heavy } = await auditDropping(t, repo, isHeavy);

  expect(test_heavy.evidence).toMatchObject({ mutantsRun: 3, mutantsKilled: 2 });
  expect(startedPytests(repo).length).toBeGreaterThan(3);
});

test("an interrupt during a trial that hangs leaves no process and no file", async (t) => {
  const hang = "    import time\n\n    fee = __import__('post').fee = lambda _: time.sleep(600)\n";
  const repo = createRepo(t, { ...POST, "conftest.py": POST["conftest.py"] + hang });
  repo.env.TMPDIR = repo.scratch;
  await useModel(t, repo, judging());
  const scratchFolders = () => readdirSync(repo.scratch).filter((name) => name.startsWith("td-"));

  const audit = repo.cli("audit");
  await vi.waitUntil(
    () => scratchFolders().some((name) => existsSync(join(repo.scratch, name, "1"))),
    120_000,
  );
  audit.child.kill("SIGINT");

  expect((await audit).code).toBe(130);
  expect(scratchFolders()).toEqual([]);
  await vi.waitFor(() => expect(() => process.kill(-startedPytests(repo)[0], 0)).toThrow(), 60_000);
});

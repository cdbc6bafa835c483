import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { mergeReports } from "../../src/commands/merge-reports.ts";
import { digestOf } from "../../src/pytest/digest.ts";
import { optionsToRepeat } from "../../src/pytest/repeat-options.ts";
import { renderTestMarkdown } from "../../src/report/test-markdown.ts";
import { testReportSchema } from "../../src/report/test-schema.ts";
import { renderTestText } from "../../src/report/test-text.ts";
import { createRepo } from "../support/repo.js";
import { passing, testReport } from "../support/test-report.js";

function reportOf(failures) {
  const results = failures.map(({ id, message, line }) => ({
    id,
    outcome: "failed",
    seconds: 0,
    failure: { phase: "call", message, trace: "", location: { path: "lib.py", line } },
  }));
  const run = { verdict: "failed", results, collectionErrors: [], seconds: 1 };
  const selection = { kind: "all", basis: "request", reason: "" };
  return { version: 1, selection, run, digest: digestOf(run, ["pytest"]) };
}

const fiveHundred = (failureOf) =>
  Array.from({ length: 500 }, (_, n) => ({
    id: `tests/test_a.py::test_${n}[${"long".repeat(100)}]`,
    ...failureOf(n),
  }));

test("a failure shows its assertion, its place and a command that repeats it", async (t) => {
  const repo = createRepo(t, {
    "tests/test_a.py": `import pytest
@pytest.mark.parametrize("word", ["fine", "it's $HOME"])
def test_word(word):
    assert len(word) == 4
`,
  });

  const { stdout } = await repo.cli("test", "--all");

  expect(stdout).toContain("FAILED tests/test_a.py::test_word[it's $HOME]\n  assert 10 == 4\n");
  expect(stdout).toContain("at tests/test_a.py:4: assert len(word) == 4");
  const command = /^ {2}\$ (.*)/m.exec(stdout)[1];
  const options = { cwd: repo.root, env: repo.env, encoding: "utf8", shell: "bash" };
  expect(execSync(`${command} || true`, options)).toContain(" 1 failed in ");
});

test("the command repeats the options that the failure needs, also once shards are joined", async (t) => {
  const repo = createRepo(t, {
    "test_a.py": "import warnings\ndef test_warns():\n    warnings.warn('old')\n",
  });

  const report = await testReport(repo, "--all", "--shard=1/1", "--", "-q", "-W", "error", ".");
  const joined = mergeReports({ settings: {} }, [testReportSchema.parse(report)], 1);

  expect(report.digest[0].reproduce).toBe("python -m pytest test_a.py::test_warns -W error");
  expect(joined.digest).toEqual(report.digest);
});

test.for([
  ["-x -n 2 -k total --lf --junitxml out.xml", ""],
  ["--cov app -m slow --env staging", "-m slow --env staging"],
  ["--runslow tests ./tests/test_a.py::test_a other", "--runslow"],
  ["--runslow -q other --rootdir .", "--runslow --rootdir ."],
  ["--password hunter2 --api-key=abc --no-auth", "--password *** --api-key=*** --no-auth"],
  ["--db postgres://me:pw@db/shop --url=http://db/shop", "--db *** --url=http://db/shop"],
  ["-o db_password=x -odb_token=x -p no:randomly", "-o *** -o*** -p no:randomly"],
  ["--with sk-a1b2c3d4e5f6a7b8c9 --seed=1234", "--with *** --seed=1234"],
])("of the arguments %j, the command shows %j", ([args, shown]) => {
  const run = { results: [{ id: "tests/test_a.py::test_a" }], collectionErrors: [] };

  expect(optionsToRepeat(args.split(" "), run, process.cwd()).join(" ")).toBe(shown);
});

test("green is one line of under 200 characters, however long the reason", async (t) => {
  const repo = createRepo(t, { "test_a.py": passing("test_a") });
  repo.write({ [`${"folder/".repeat(20)}data.bin`]: "" });

  const { stdout } = await repo.cli("test");

  expect(stdout).toMatch(/^1 passed.{1,190}\n$/);
});

test("the headline counts new tests on top of the recorded ones", async (t) => {
  const repo = createRepo(t, { "test_a.py": passing("test_a", "test_b") });
  await repo.cli("record");
  repo.write({ "test_new.py": passing("test_new") });

  const { stdout } = await repo.cli("test");

  expect(stdout).toContain("ran 1 of 3 tests");
});

test.for([
  ["one line that fails with many values", (n) => ({ message: `assert ${n} == 0`, line: 1 }), 1],
  ["one error that many lines meet", (n) => ({ message: `TypeError: <A at 0x${n}>`, line: n }), 1],
  [
    "one very long message",
    () => ({ message: `OSError: ${"no ".repeat(90)}\n`.repeat(7), line: 1 }),
    1,
  ],
  ["equal assertions on different lines", (n) => ({ message: "assert False", line: n }), 500],
])("500 failures take under 2,000 characters: %s", ([, failureOf, causes]) => {
  const report = reportOf(fiveHundred(failureOf));

  expect(report.digest).toHaveLength(causes);
  expect(renderTestText(report)).toMatch(/500 failed/);
  expect(renderTestText(report).length).toBeLessThan(2000);
});

test("the last of many failures has its message and its own frames, as the first has", async (t) => {
  const repo = createRepo(t, {
    "test_a.py":
      'import pytest\n@pytest.mark.parametrize("n", range(30))\ndef test(n):\n    assert n < 0\n',
  });

  const { failure } = JSON.parse((await repo.cli("test", "--all", "--json")).stdout).run.results.at(
    -1,
  );

  expect(failure).toMatchObject({
    message: "assert 29 < 0",
    location: { path: "test_a.py", line: 4 },
  });
  expect(failure.trace).toContain("assert n < 0");
  expect(failure.trace).not.toContain("pluggy");
});

test("a test's text stays text, in a terminal and in Markdown", () => {
  const message = "Error: \u001b[2J\n```\n<img src=x> @someone";
  const report = reportOf([{ id: "test_a.py::test_a[`\n# title]", message, line: 1 }]);

  expect(renderTestText(report)).not.toContain("\u001b");
  expect(renderTestMarkdown(report)).toContain("#### ``test_a.py::test_a[` # title]``");
  expect(renderTestMarkdown(report)).toContain(`\`\`\`\`text\n${message}\n\`\`\`\``);
});

test("no failure or path gives a command to the workflow that runs the CLI", async (t) => {
  const message = "bad\n::error::forged\n##[warning]forged";
  const repo = createRepo(t, { "README.md": "" });
  repo.write({
    "test_##[error].py": `def test_a():\n    raise ValueError(${JSON.stringify(message)})\n`,
  });

  const runs = [
    await repo.cli("affected"),
    await repo.cli("test"),
    await repo.cli("test", "--json"),
  ];

  for (const { stdout } of runs) expect(stdout).not.toMatch(/^\s*::|##\[/m);
  expect(runs[1].stdout).toContain("error::forged");
  expect(JSON.parse(runs[2].stdout).digest[0].failure.message).toContain(message);
});

import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readEvents } from "../../src/pytest/events.ts";
import { judgeRun } from "../../src/pytest/verdict.ts";
import { createRepo } from "../support/repo.js";
import { passing, testReport } from "../support/test-report.js";

const PROJECT = {
  "calc.py": "def one():\n    return 1\n\n\ndef two():\n    return 2\n",
  "test_calc.py":
    "import calc\ndef test_one(): assert calc.one() == 1\ndef test_two(): assert calc.two() == 2\n",
};
/** Takes its arguments as `uv run` does. */
const UV = '#!/bin/sh\nshift\nif [ "$1" = -m ]; then exec python "$@"; fi\nexec "$@"\n';

test
  .skipIf(process.platform === "win32")
  .concurrent.for([
    "uv run pytest -m unit",
    "uv run -m pytest",
    "uv run python -m coverage run --branch -m pytest",
    "coverage run -m pytest",
  ])("a map narrows the runs of `%s`", async (command, t) => {
  const repo = createRepo(t, {
    ...PROJECT,
    "pytest.ini": "[pytest]\npythonpath = .\nmarkers = unit\n",
    "test_calc.py": `import pytest\npytestmark = pytest.mark.unit\n${PROJECT["test_calc.py"]}`,
    "tests-diet.config.json": JSON.stringify({ runner: command.split(" ") }),
  });
  repo.write({ "../bin/uv": UV });
  chmodSync(join(repo.scratch, "bin/uv"), 0o755);
  repo.env.PATH = `${join(repo.scratch, "bin")}${delimiter}${repo.env.PATH}`;
  repo.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
  await repo.cli("record");
  repo.replace("calc.py", "return 2", "return 3");

  expect((await testReport(repo)).outcomes).toEqual({ "test_calc.py::test_two": "failed" });
});

test("a pluggy that is too old gets one message", async (t) => {
  const repo = createRepo(t, { "test_a.py": passing("test_a") });
  repo.write({ "../site/sitecustomize.py": 'import pluggy\npluggy.__version__ = "1.0.0"\n' });
  repo.env.PYTHONPATH = join(repo.scratch, "site");

  const { code, stderr } = await repo.cli("record");

  expect([code, stderr]).toEqual([2, expect.stringContaining("pluggy 1.2 or later")]);
  expect(stderr).not.toContain("Traceback");
});

test("a log of results that is cut anywhere before its end is never green", (t) => {
  const repo = createRepo(t);
  const events = [
    { kind: "collected", tests: 2 },
    ...["a", "é"].flatMap((id) => [
      { kind: "begin", id, phase: "call" },
      { kind: "result", id, outcome: "passed", seconds: 0, failure: null },
    ]),
    { kind: "finished" },
  ];
  const log = Buffer.from(events.map((event) => JSON.stringify(event)).join("\n"));
  const verdictOf = (bytes) => {
    repo.write({ "1.jsonl": bytes });
    return judgeRun({ code: 0, output: "", observed: readEvents(repo.root) }, true).verdict;
  };

  expect(verdictOf(log)).toBe("passed");
  const isNotGreen = (end, stray) =>
    verdictOf(Buffer.concat([log.subarray(0, end), Buffer.from(`\n${stray}`)])) !== "passed";
  fc.assert(fc.property(fc.nat(log.length - 1), fc.json(), isNotGreen), { seed: 1, numRuns: 300 });
});

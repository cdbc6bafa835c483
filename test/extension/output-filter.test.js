import fc from "fast-check";
import { expect, test } from "vitest";
import { filterPytestOutput } from "../../src/shell/output-filter.ts";
import { findPytestCalls } from "../../src/shell/pytest-calls.ts";
import { createRepo } from "../support/repo.js";

const TESTS = `import warnings


def test_fine():
    print("printed by a passing test")
    warnings.warn("an old habit")


def test_broken():
    print("tests/test_a.py ..    [100%]")
    assert 1 + 1 == 3
`;

const SESSION = `===== test session starts =====
platform linux -- Python 3.13.0, pytest-9.2.0, pluggy-1.7.0
rootdir: /shop
collected 2 items

tests/test_a.py ..    [100%]

===== 2 passed in 0.01s =====
`;
const CLOSING = "===== 2 passed in 0.01s =====\n";

const filter = (script, output) =>
  filterPytestOutput(output, findPytestCalls(script, { cwd: "/shop", variables: {} }));

async function filterRealRun(t, ...args) {
  const repo = createRepo(t, { "tests/test_a.py": TESTS });
  const { stdout } = await repo.pytest("tests/test_a.py", ...args);
  return { raw: stdout, filtered: filter(`pytest tests/test_a.py ${args.join(" ")}`, stdout) };
}

test.for([[], ["-q"], ["-v", "--color=yes"], ["-v", "-n", "1"]].map((args) => ({ args })))(
  "a failing run with $args keeps its failure word for word, and little else",
  async ({ args }, t) => {
    const { raw, filtered } = await filterRealRun(t, ...args);

    const section = (from, to) => {
      const lines = raw.split("\n");
      const at = (title) => lines.findIndex((line) => line.includes(`= ${title} =`));
      return lines.slice(at(from), to && at(to));
    };
    expect(filtered.split("\n")).toEqual([
      ...section("FAILURES", "warnings summary"),
      ...section("short test summary info"),
    ]);
  },
);

test("progress stays when nothing else names the failure", async (t) => {
  const { filtered } = await filterRealRun(t, "-v", "--tb=no", "-rN");

  expect(filtered).toContain("test_broken FAILED");
  expect(filtered).not.toContain("test_fine");
});

test("what tests print under -s stays, and so do the reports that were asked for", async (t) => {
  const { filtered } = await filterRealRun(t, "-s", "--durations=1", "-Wdefault");

  expect(filtered).toContain("printed by a passing test");
  expect(filtered).toContain("slowest 1 durations");
  expect(filtered).toContain("UserWarning: an old habit");
  expect(filtered).not.toContain("rootdir");
});

test.for([
  ["an old log beside the run", "cat old.log; pytest tests/test_a.py", SESSION + SESSION],
  ["a log that the run wrote", "pytest tests/test_a.py > log; cat log", SESSION],
  ["what grep picked", "pytest tests/test_a.py | grep -i passed", SESSION],
  ["a listing", "pytest --collect-only", SESSION],
  ["a session that crashed", "pytest tests/test_a.py", SESSION.replace(CLOSING, "Segfault")],
])("leaves alone %s", ([, script, output]) => {
  expect(filter(script, output)).toBe(output);
});

test("whatever other commands print around two sessions stays", () => {
  const mimicry = fc.constantFrom("", "rootdir: /x", "a.py ..  [100%]", "=== Build ===", "...");
  const printed = fc
    .array(fc.oneof(mimicry, fc.string()))
    .map((lines) => lines.map((line) => `${line}\n`).join(""));
  const script = "make; pytest a.py | tail -50; make; pytest b.py 2>&1; make";

  fc.assert(
    fc.property(fc.tuple(printed, printed, printed), (parts) => {
      expect(filter(script, parts.join(SESSION))).toBe(parts.join(CLOSING));
    }),
    { seed: 7, numRuns: 300 },
  );
});

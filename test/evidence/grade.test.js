import fc from "fast-check";
import { expect, test } from "vitest";
import { measurementsSchema } from "../../src/domain/measurements.ts";
import { describeEvidence } from "../../src/evidence/facts.ts";
import { gradeFindings } from "../../src/evidence/grade.ts";

const id = (name) => `test_fee.py::${name}`;

/** `tests` gives each test's lines, and its verdict on each mutant: kill, survive, unclear or untried. */
function measurementsOf(tests) {
  const entries = Object.entries(tests);
  const positions = [...entries[0][1].verdicts].map((_, position) => position);
  const having = (position, letter) =>
    entries.flatMap(([name, { verdicts }]) => (verdicts[position] === letter ? [id(name)] : []));
  return measurementsSchema.parse({
    version: 1,
    testCode: ["test_fee.py"],
    tests: entries.map(([name, { lines = [1], missing = 0, verdicts: _, ...rest }], index) => ({
      id: id(name),
      outcome: "passed",
      seconds: 0.5,
      partlySeen: false,
      lines: { "fee.py": lines, "test_fee.py": [index] },
      sample: { planned: positions.length, missing, mutants: positions },
      ...rest,
    })),
    mutants: positions.map((position) => ({
      fault: { path: "fee.py", line: 1, before: "fee = 0", after: `fee = ${position + 1}` },
      vetoOnly: false,
      killedBy: having(position, "k"),
      survivedBy: having(position, "s"),
      unclearFor: having(position, "u"),
      exhausted: entries.every(([, { verdicts }]) => "ks".includes(verdicts[position])),
    })),
  });
}

function grade(tests, findings) {
  const cases = Object.keys(tests).map((name) => ({ id: id(name), hash: `hash of ${name}` }));
  const given = Object.entries(findings).map(([name, fields]) => ({
    test: id(name),
    language: "python",
    action: "delete",
    source: "agent",
    grade: "judged",
    coveredBy: null,
    reliesOn: [],
    ...fields,
  }));
  return gradeFindings(given, measurementsOf(tests), [{ cases }]);
}

test("a measured deletion relies on the tests that take over its kills and its lines", () => {
  const tests = {
    old: { verdicts: "kks", lines: [1, 2] },
    low: { verdicts: "kss" },
    high: { verdicts: "sks" },
    wide: { verdicts: "sss", lines: [2] },
    idle: { verdicts: "ssk" },
  };

  const [finding] = grade(tests, { old: {} });

  expect(finding).toMatchObject({ grade: "measured", seconds: 0.5 });
  expect(finding.reliesOn.map(({ testHash }) => testHash).sort()).toEqual([
    "hash of high",
    "hash of low",
    "hash of wide",
  ]);
});

test.for([
  ["kills nothing", { verdicts: "sss" }, {}, "kills no mutant"],
  ["has a thin sample", { verdicts: "ks" }, { verdicts: "kk" }, "too few mutants"],
  ["was cut short", { verdicts: "kks", missing: 4 }, {}, "4 of its most telling"],
  ["reaches outside", { verdicts: "kks", partlySeen: true }, {}, "reads a project file"],
  ["fails", { verdicts: "kks", outcome: "failed" }, {}, "it fails"],
  ["runs a line alone", { verdicts: "kks", lines: [1, 7] }, {}, "run fee.py:7"],
  ["alone hangs on a mutant", { verdicts: "kku" }, { verdicts: "kks" }, "`fee = 3`"],
  ["has only a flaky witness", { verdicts: "kks" }, { unreliable: "flaky" }, "No test that stays"],
])("deleting a test that %s stays judged", ([, old, other, why]) => {
  const [finding] = grade({ old, other: { verdicts: "kkk", ...other } }, { old: {} });

  expect(finding.grade).toBe("judged");
  expect(finding.evidence.summary).toContain(why);
});

test("a claim of duplication falls when the named test misses a fault, though a third catches it", () => {
  const tests = { old: { verdicts: "kks" }, twin: { verdicts: "kss" }, third: { verdicts: "kkk" } };

  const [finding] = grade(tests, { old: { coveredBy: id("twin") } });

  expect(finding).toMatchObject({ grade: "judged", coveredBy: null, reliesOn: [] });
  expect(finding.evidence.summary).toBe(
    "It is no duplicate: test_fee.py::twin misses fee.py:1 `fee = 0` -> `fee = 2`.",
  );
});

test("a fault that only the test catches overturns a rule's proof", () => {
  const proof = { source: "rule", grade: "proven", reliesOn: [{ test: id("twin") }] };

  const [finding] = grade({ old: { verdicts: "kks" }, twin: { verdicts: "kss" } }, { old: proof });

  expect(finding.grade).toBe("lossy");
  expect(finding.evidence.onlyKills.map(({ after }) => after)).toEqual(["fee = 2"]);
});

test("an agent is told what a test alone catches and what it misses", () => {
  const measurements = measurementsOf({ old: { verdicts: "kks" }, other: { verdicts: "ksk" } });

  expect(describeEvidence(id("old"), measurements).split("\n")).toEqual([
    "It kills 2 of the 3 mutants tried on it.",
    "Only it catches fee.py:1 `fee = 0` -> `fee = 2`",
    "It misses fee.py:1 `fee = 0` -> `fee = 3`",
  ]);
});

test("whatever else is applied, the tests that a measured deletion relies on do all that it did", () => {
  const edits = [
    {},
    { action: "merge", newCode: {} },
    { action: "rewrite", newCode: {} },
    { action: "keep", category: "overruled" },
  ];
  const anyTest = fc.record({
    verdicts: fc.stringMatching(/^(k|k|k|s|s|-){3}$/),
    lines: fc.subarray([1, 2]),
    finding: fc.constantFrom(undefined, undefined, {}, ...edits),
  });
  let measured = 0;

  fc.assert(
    fc.property(fc.array(anyTest, { minLength: 2, maxLength: 7 }), (list) => {
      const tests = Object.fromEntries(list.map((each, index) => [index, each]));
      const findings = list.flatMap(({ finding }, index) => (finding ? [[index, finding]] : []));
      const testOf = ({ test }) => tests[test.split("::")[1]];
      for (const finding of grade(tests, Object.fromEntries(findings))) {
        if (finding.grade !== "measured") continue;
        measured += 1;
        const { verdicts, lines } = testOf(finding);
        const witnesses = finding.reliesOn.map(testOf);
        expect(finding.action).toBe("delete");
        expect(verdicts).toContain("k");
        expect(witnesses.filter((witness) => witness.finding)).toEqual([]);
        expect(witnesses.flatMap((witness) => witness.lines)).toEqual(
          expect.arrayContaining(lines),
        );
        const uncaught = [...verdicts].filter(
          (verdict, at) => verdict !== "s" && !witnesses.some((each) => each.verdicts[at] === "k"),
        );
        expect(uncaught).toEqual([]);
      }
    }),
    { seed: 4, numRuns: 1000 },
  );
  expect(measured).toBeGreaterThan(50);
});

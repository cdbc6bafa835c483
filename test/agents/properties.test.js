import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { excerptOf, FRAME_CHARACTERS } from "../../src/agents/brief/excerpt.ts";
import { outlineOf } from "../../src/agents/brief/outline.ts";
import { planGroups } from "../../src/agents/groups.ts";
import { checkReport } from "../../src/agents/verdicts/check-report.ts";
import { createLedger } from "../../src/agents/verdicts/ledger.ts";
import { reuseVerdicts } from "../../src/agents/verdicts/reuse.ts";
import { loadVerdicts, saveVerdicts } from "../../src/agents/verdicts/store.ts";
import { verdict } from "../support/model-server.js";
import { scratchFolder } from "../support/repo.js";

fc.configureGlobal({ seed: 5, numRuns: 200 });

/** A file of one-line tests named t0, t1 and so on, of these lengths. */
function fileOf(path, lengths, head = "") {
  const file = { path, language: "text", text: head, cases: [] };
  for (const [index, length] of lengths.entries()) {
    const [name, start] = [`t${index}`, file.text.length];
    file.text += `<${name}${"x".repeat(length)}>\n`;
    const lines = { startLine: index + 1, endLine: index + 1 };
    const span = { start, end: file.text.length - 1 };
    file.cases.push({ id: `${path}::${name}`, name, hash: `${length}`, span, ...lines });
  }
  return file;
}

const lengths = fc.array(fc.nat(300), { minLength: 1, maxLength: 12 });
const whole = (file) => ({ file, tests: file.cases });
const check = (file, ledger, reported) => checkReport(reported, whole(file), ledger, () => {});

test("groups hold every test once, within the budget, and no file twice", () => {
  const suites = fc.array(fc.tuple(fc.constantFrom("a", "a/b", "c"), lengths), { maxLength: 15 });
  const sizings = fc.record({
    budget: fc.integer({ min: 100, max: 2000 }),
    minGroup: fc.nat(1000),
    tolerance: fc.constantFrom(0, 0.1),
    maxTests: fc.integer({ min: 1, max: 40 }),
  });
  fc.assert(
    fc.property(suites, sizings, (suite, sizing) => {
      const files = suite.map(([folder, sizes], index) => fileOf(`${folder}/${index}`, sizes));

      const groups = planGroups(files.map(whole), sizing);

      const grouped = groups.flatMap((group) => group.assignments.flatMap(({ tests }) => tests));
      const ids = (tests) => tests.map(({ id }) => id).sort();
      expect(ids(grouped)).toEqual(ids(files.flatMap(({ cases }) => cases)));
      for (const { tokens, tests, assignments } of groups) {
        expect(tokens).toBeLessThanOrEqual(sizing.budget * (1 + sizing.tolerance));
        expect(tests).toBeLessThanOrEqual(sizing.maxTests);
        expect(new Set(assignments.map(({ file }) => file)).size).toBe(assignments.length);
      }
    }),
  );
});

test.for([
  ["folders stay apart", 0, [], ["a/1 a/2", "b/3"]],
  ["a small group joins its neighbour", 150, [], ["a/1 a/2 b/3"]],
  ["a resumed plan is kept", 150, [["a/1"], ["a/2", "b/3"]], ["a/1", "a/2 b/3"]],
])("%s", ([, minGroup, earlier, expected]) => {
  const files = ["b/3", "a/1", "a/2"].map((path) => whole(fileOf(path, [400])));

  const groups = planGroups(files, { budget: 300, minGroup, tolerance: 0.1, maxTests: 9 }, earlier);

  const paths = groups.map(({ assignments }) => assignments.map(({ file }) => file.path).join(" "));
  expect(paths).toEqual(expected);
});

test("an excerpt shows exactly the chosen tests, and a bounded part of the rest", () => {
  const heads = fc.constantFrom("", "import a\n", "#".repeat(3 * FRAME_CHARACTERS));
  fc.assert(
    fc.property(lengths, heads, fc.nat(4095), (sizes, head, mask) => {
      const file = fileOf("a", sizes, head);
      const shown = file.cases.filter((_, index) => mask & (1 << index));

      const excerpt = excerptOf(file, new Set(shown));

      expect(excerpt.match(/(?<=<)t\d+/g) ?? []).toEqual(shown.map(({ name }) => name));
      expect(excerpt.length).toBeLessThan(FRAME_CHARACTERS + 5000);
    }),
  );
});

test("an outline puts every line in exactly one section", () => {
  const line = fc.oneof(
    fc.constantFrom("class A:", "  def b():", "def c():", "@d", "# e", "", "F = 1", "int g() {"),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), (lines) => {
      const sections = outlineOf(lines);
      expect(sections.flatMap((s) => lines.slice(s.startLine - 1, s.endLine))).toEqual(lines);
    }),
  );
});

test.for([
  ["Cart total", "class Cart:\n    async def total(self):\n        def inner(): ..."],
  ["Cart total RATE", "export class Cart {\n  total() {\n    if (a) {\n  }\n}\nconst RATE = 1;"],
  ["Cart Total", "type Cart struct {\n}\nfunc (c *Cart) Total() int {\n}"],
  ["Cart total", "impl Cart {\n    pub(crate) fn total(&self) {\n    }\n}"],
  ["Cart Total", "public class Cart\n{\n    public int Total(int a)\n    {\n    }\n}"],
  ["Cart total", "defmodule Shop.Cart do\n  def total(a) do\n  end\nend"],
])("the outline finds %s in %j", ([names, source]) => {
  expect(outlineOf(source.split("\n")).flatMap(({ name }) => name ?? [])).toEqual(names.split(" "));
});

test("whatever agents report, in whatever order, a covering test exists and is kept", () => {
  const files = ["a", "b", "c"].map((path) => fileOf(path, [1, 2]));
  const covers = fc.constantFrom("t0", "t1", "a::t0", "b::t0", "c::t1", "c::ghost");
  const fields = fc.oneof(
    { arbitrary: fc.constant({}), weight: 2 },
    fc.constantFrom({ action: "delete" }, { action: "rewrite", code: "new" }),
    { arbitrary: covers.map((coveredBy) => ({ action: "delete", coveredBy })), weight: 2 },
  );
  let duplicates = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(fields, fields), { minLength: 3, maxLength: 3 }), (reports) => {
      const ledger = createLedger(files, new Map(), []);
      for (const [index, [first, second]] of reports.entries()) {
        const result = check(files[index], ledger, [verdict("t0", first), verdict("t1", second)]);
        if (result.kind === "accepted") ledger.enter(result.verdicts);
      }
      for (const { cover, category } of ledger.verdicts.values()) {
        if (category !== "duplicate") continue;
        duplicates += 1;
        expect(ledger.versionOf(cover.test)).toEqual(cover);
        expect(ledger.verdicts.get(cover.test)?.action ?? "keep").toBe("keep");
      }
    }),
  );
  expect(duplicates).toBeGreaterThan(20);
});

const bar = (...yes) =>
  Object.fromEntries(
    ["realDamage", "onlyGuard", "fragileCode", "lightToKeep"].map((k) => [k, yes.includes(k)]),
  );

test.for([
  [{ bar: bar("lightToKeep") }, "is kept but fails the bar"],
  [{ bar: bar("lightToKeep"), confidence: "low" }, "accepted"],
  [{ bar: bar("realDamage", "onlyGuard") }, "accepted"],
  [{ action: "delete", bar: bar("onlyGuard", "fragileCode", "lightToKeep") }, "passes the bar"],
  [{ action: "delete", category: "duplicate" }, "duplicate with no coveredBy"],
  [{ action: "delete", coveredBy: "t1", bar: bar("onlyGuard") }, "both the only guard"],
  [{ action: "delete", coveredBy: "t0" }, "does not stay unchanged"],
  [{ action: "rewrite" }, "rewrite with no code"],
  [{ action: "merge" }, "merge with no mergeGroup"],
  [{ action: "merge", mergeGroup: "m" }, 'two members.,The merge "m" needs its code'],
  [{ reason: " \n" }, "has no reason"],
])("the verdict %j: %s", ([fields, outcome]) => {
  const file = fileOf("a", [1, 2]);

  const result = check(file, createLedger([file], new Map(), []), [
    verdict("t0", fields),
    verdict("t1"),
  ]);

  expect(result.problems?.join() ?? result.kind).toContain(outcome);
});

test("a stored merge is reused only while all its members are unchanged", (t) => {
  const stateDir = scratchFolder(t);
  const merge = { action: "merge", mergeGroup: "m" };
  const file = fileOf("a", [1, 2, 3]);
  const { verdicts } = check(file, createLedger([file], new Map(), []), [
    verdict("t0", { ...merge, code: "new" }),
    verdict("t1", merge),
    verdict("t2"),
  ]);
  saveVerdicts(stateDir, "a", verdicts.slice(0, 2), { model: "m", rubric: "r" });
  saveVerdicts(stateDir, "a", verdicts.slice(2), { model: "m", rubric: "r" });
  const reusedIn = (current) => {
    const ledger = createLedger([current], new Map(), []);
    reuseVerdicts(loadVerdicts(stateDir, "a"), new Set(file.cases.map(({ id }) => id)), ledger);
    return [...ledger.verdicts.keys()].sort();
  };

  expect(reusedIn(file)).toEqual(["a::t0", "a::t1", "a::t2"]);
  expect(reusedIn(fileOf("a", [1, 9, 3]))).toEqual(["a::t2"]);
});

test("a store of any other content reads as empty", (t) => {
  const stateDir = scratchFolder(t);
  saveVerdicts(stateDir, "a", [], { model: "m", rubric: "r" });
  const batch = readdirSync(stateDir, { recursive: true }).find((name) => name.endsWith(".json"));
  const lookalike = fc.json().map((json) => `{"version":1,"verdicts":[${json}]}`);
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), fc.json(), lookalike), (content) => {
      writeFileSync(join(stateDir, batch), content);
      expect(loadVerdicts(stateDir, "a")).toEqual([]);
    }),
  );
});

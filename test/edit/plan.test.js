import { describe, expect, test } from "vitest";
import { editUnits } from "../../src/domain/edit-units.ts";
import { chooseFindings } from "../../src/edit/choose.ts";
import { independentSuggestions } from "../../src/edit/suggestions.ts";
import { edited, findingsFor, memoryTree, plannerFor } from "../support/edits.js";

const PATH = "tests/test_it.py";
const TEXT = `LIMIT = 1
OTHER = 2
def test_a(): f(LIMIT)
def test_b(): f(OTHER)
def test_c(): f(3)
def test_d(): f(4)
`;
const FILES = { [PATH]: TEXT };
const MERGE = { test: ["test_b", "test_c"], code: "def test_bc(): f(OTHER, 3)" };
const changed = (old, next) => ({ since: { [PATH]: TEXT.replace(old, next) } });
const applied = ({ steps }) => steps.flatMap(({ findings }) => findings.map(({ id }) => id));

describe("staleness is judged for each test", () => {
  test.for([
    ["f(LIMIT)", "g(LIMIT)", "test_a changed since the audit"],
    ["LIMIT = 1", "LIMIT = 9", "test_a depends on code that changed since the audit"],
    ["def test_b", "def test_z", `test_a relies on ${PATH}::test_b, which is gone`],
    [
      "OTHER = 2",
      "OTHER = 9",
      `test_a relies on ${PATH}::test_b, which depends on code that changed since the audit`,
    ],
  ])("%s becomes %s", async ([old, next, reason]) => {
    const specs = [{ test: "test_a", reliesOn: ["test_b"] }, "test_c"];
    const plan = await edited(
      FILES,
      specs,
      changed(old, `\n\n${next}`.slice(old.startsWith("f") ? 2 : 0)),
    );
    expect(plan.reasons).toEqual([reason]);
    expect(applied(plan)).toEqual(["test_c"]);
  });

  test("one stale member stops a whole merge", async () => {
    const { files, reasons } = await edited(FILES, [MERGE], changed("f(3)", "f(5)"));
    expect(reasons).toEqual(Array(2).fill("test_c changed since the audit"));
    expect(files).toEqual({});
  });
});

describe("what a finding relies on stays", () => {
  const A_NEEDS_B = { test: "test_a", reliesOn: ["test_b"] };

  test.for([
    [
      "of two that cover each other, one",
      [A_NEEDS_B, { test: "test_b", reliesOn: ["test_a"] }],
      ["test_a"],
    ],
    ["the better grade first", [{ test: "test_b", grade: "lossy" }, A_NEEDS_B], ["test_a"]],
    ["not one whose cover is already taken", ["test_b", A_NEEDS_B], ["test_b"]],
    ["not one that covers itself", [{ test: "test_a", reliesOn: ["test_a"] }], []],
    ["not a model's merge of the cover", [A_NEEDS_B, MERGE], ["test_a"]],
    [
      "a proven merge of the cover",
      [A_NEEDS_B, { ...MERGE, author: "rule" }],
      ["test_a", "test_b", "test_c"],
    ],
  ])("in one run, takes %s", async ([, specs, expected]) => {
    expect(applied(await edited(FILES, specs))).toEqual(expected);
  });

  test("in a later run", async () => {
    const known = await findingsFor(memoryTree(FILES), [A_NEEDS_B]);
    const promises = [{ keep: `${PATH}::test_c`, covers: `${PATH}::test_long_gone` }];
    const options = { known, promises, ...changed("def test_a(): f(LIMIT)\n", "") };
    expect((await edited(FILES, ["test_b", "test_c"], options)).reasons).toEqual([
      `test_b must stay, because ${PATH}::test_a was removed on the strength of it`,
      `test_c must stay, because ${PATH}::test_long_gone was removed on the strength of it`,
    ]);
  });
});

test.for([
  ["a path outside the project", { path: "../outside.py" }, "names another file"],
  ["a language that plain apply trusts more", { language: "go" }, "names another file or language"],
  ["a function of the product", { test: "app.py::test_mode", path: "app.py" }, "is gone"],
  [
    "a merge of one",
    { action: "merge", newCode: { code: "def test_z(): 1", imports: [] } },
    "other tests are missing",
  ],
])("a finding with %s edits nothing", async ([, forged, reason]) => {
  const tree = memoryTree({ ...FILES, "app.py": "def test_mode(): f(LIMIT)\n" });
  const [finding] = await findingsFor(tree, ["test_a"]);
  const { edits, skipped } = await (await plannerFor(tree))([{ ...finding, ...forged }]);
  expect(edits).toEqual([]);
  expect(skipped[0].reason).toContain(reason);
});

test("the keep setting and the suite's last test are respected", async () => {
  const names = ["test_a", "test_b", "test_c", "test_d"];
  const kept = await edited(FILES, names, { settings: { keep: ["*::test_b"] } });
  expect(kept.reasons).toEqual(['test_b is listed in the "keep" setting']);
  expect((await edited(FILES, names)).reasons).toEqual([
    "test_d is the last test, and pytest fails with none",
  ]);
});

test("two edits may not create the same test", async () => {
  const specs = ["test_a", "test_b"].map((name) => ({ test: name, code: "def test_new(): ..." }));
  expect((await edited(FILES, specs)).reasons).toEqual([
    `test_b would become ${PATH}::test_new, as another edit does`,
  ]);
});

describe("choosing", () => {
  const byModel = (hasRun) => ({ action: "rewrite", newCode: { author: "model", hasRun } });
  const merged = {
    action: "merge",
    mergeGroup: "m",
    newCode: { author: "rule" },
    protection: "boundary",
  };
  const findings = Object.entries({
    proven: {},
    measured: { grade: "measured", confidence: "low" },
    judged: { grade: "judged" },
    lossy: { grade: "lossy", language: "go" },
    goMedium: { grade: "judged", language: "go", confidence: "medium", path: "go/a_test.go" },
    goLow: { grade: "judged", language: "go", confidence: "low" },
    protected: { grade: "measured", protection: "regression" },
    unrun: { grade: "measured", ...byModel(false) },
    run: { grade: "measured", ...byModel(true) },
    advice: { action: "rewrite" },
    keep: { action: "keep" },
    merge1: merged,
    merge2: { ...merged, confidence: "medium" },
  }).map(([id, fields]) => ({
    ...{ id, test: `${PATH}::${id}`, path: PATH, language: "python" },
    ...{ action: "delete", grade: "proven", confidence: "high", ...fields },
  }));

  test.for([
    [{}, "proven measured goMedium run merge1 merge2"],
    [{ deletionsOnly: true }, "proven measured goMedium"],
    [{ minConfidence: "high" }, "proven run"],
    [{ minConfidence: "low", deletionsOnly: true }, "proven measured goMedium goLow"],
    [{ only: "./go/" }, "goMedium"],
    [
      { all: true },
      "proven measured judged lossy goMedium goLow protected unrun run merge1 merge2",
    ],
    [{ ids: ["merge2", `${PATH}::lossy`] }, "lossy merge1 merge2"],
  ])("%j takes %s", ([choice, expected]) => {
    expect(
      chooseFindings(findings, choice)
        .map(({ id }) => id)
        .join(" "),
    ).toBe(expected);
  });
});

test("suggestions leave out edits that are scattered, or that break the file together", async () => {
  const tree = memoryTree({
    [PATH]: `import os
import re


class TestPair:
    def test_first(self): ...
    LIMIT = 1
    def test_second(self): ...


def test_scattered():
    os


def test_shares_1():
    re


def test_stays(): ...


def test_shares_2():
    re
`,
  });
  const names = ["test_first", "test_second", "test_scattered", "test_shares_1", "test_shares_2"];
  const units = editUnits(await findingsFor(tree, names));
  const suggestions = await independentSuggestions(units, await plannerFor(tree), tree);
  expect(
    [...suggestions].map(([[{ id }], { startLine, endLine, lines }]) => [
      id,
      startLine,
      endLine,
      lines,
    ]),
  ).toEqual([
    ["test_first", 6, 6, []],
    ["test_shares_1", 13, 16, []],
  ]);
});

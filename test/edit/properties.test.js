import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editUnits } from "../../src/domain/edit-units.ts";
import { applyEdit } from "../../src/edit/apply-edit.ts";
import { unifiedDiff } from "../../src/edit/diff.ts";
import { isolateFailures } from "../../src/edit/isolate.ts";
import { independentSuggestions } from "../../src/edit/suggestions.ts";
import { contentHash } from "../../src/system/hash.ts";
import { edited, findingsFor, memoryTree, plannerFor } from "../support/edits.js";

const SEEDED = { seed: 20270102, numRuns: 150 };
const PATH = "tests/test_it.py";

/** `»` is one step of indentation. A line that starts with `|` is inside a string. */
const ABOVE = [
  [],
  ["# Its own (comment."],
  ["@mark.slow(", "»1,", "", ")", "# Between.", "@other"],
];
const BODIES = [
  ["»assert 1  # :("],
  ['»text = """', "|def test_fake():", "|", "|# no comment", '|"""'],
  ["»if x:", "»»y = [", "»»»'é\u2028😀',", "»»]", "", "»# Trailing."],
  ["»x = 1 + \\", "»»2"],
];

const testCase = fc.record({
  above: fc.constantFrom(...ABOVE),
  body: fc.constantFrom(...BODIES),
  uses: fc.subarray(["json", "os", "helper"]),
  goes: fc.boolean(),
});
const suite = fc.record({
  groups: fc.array(
    fc.record({ inClass: fc.boolean(), tests: fc.array(testCase, { minLength: 1, maxLength: 3 }) }),
    { minLength: 1, maxLength: 4 },
  ),
  step: fc.constantFrom("    ", "  ", "\t"),
  eol: fc.constantFrom("\n", "\r\n"),
  bom: fc.constantFrom("", "\uFEFF"),
});

function named({ groups }) {
  return groups.map(({ inClass, tests }, group) => ({
    inClass,
    name: `TestGroup${group}`,
    tests: tests.map((each, index) => ({ ...each, name: `test_${group}_${index}` })),
  }));
}

/** The file as a formatter would have it, if only the tests that `stays` had ever been written. */
function render(spec, stays) {
  const linesOf = ({ above, name, uses, body }) => [
    ...above,
    `def ${name}(self):`,
    ...uses.map((used) => `»${used}.go()`),
    ...body,
  ];
  const indented = (line) => (line === "" || line.startsWith("|") ? line : `»${line}`);
  const groups = named(spec).map((group) => ({ ...group, tests: group.tests.filter(stays) }));
  const used = new Set(groups.flatMap(({ tests }) => tests.flatMap(({ uses }) => uses)));
  if (used.has("helper")) used.add("os");
  const blocks = groups.flatMap(({ inClass, name, tests }) => {
    if (!inClass || tests.length === 0) return tests.map((each) => linesOf(each).join("\n"));
    const methods = tests.map((each) => linesOf(each).map(indented).join("\n"));
    return [`class ${name}:\n${methods.join("\n\n")}`];
  });
  const imports = ["json", "os"].filter((name) => used.has(name)).map((name) => `\nimport ${name}`);
  const helper = used.has("helper") ? ["def helper():\n»return os.sep"] : [];
  const text = [`import sys${imports.join("")}`, ...helper, ...blocks].join("\n\n\n");
  const styled = `${text}\n`.replaceAll("»", spec.step).replace(/^\|/gm, "");
  return blocks.length > 0 ? spec.bom + styled.replaceAll("\n", spec.eol) : null;
}

const filesOf = (spec) => ({
  [PATH]: render(spec, () => true),
  "test_other.py": "def test_z(): 1\n",
});
const goingIn = (spec) =>
  named(spec).flatMap(({ tests }) => tests.filter(({ goes }) => goes).map(({ name }) => name));

test("deleting any tests leaves the file that would have been written without them", async () => {
  await fc.assert(
    fc.asyncProperty(suite, async (spec) => {
      fc.pre(goingIn(spec).length > 0);
      const { files } = await edited(filesOf(spec), goingIn(spec));
      expect(files[PATH]).toBe(render(spec, ({ goes }) => !goes));
    }),
    SEEDED,
  );
});

test("any subset of the suggestions, pasted in, leaves that file too", async () => {
  await fc.assert(
    fc.asyncProperty(suite, fc.infiniteStream(fc.boolean()), async (spec, coins) => {
      const tree = memoryTree(filesOf(spec));
      const units = editUnits(await findingsFor(tree, goingIn(spec)));
      const offered = await independentSuggestions(units, await plannerFor(tree), tree);
      const taken = [...offered].filter(() => coins.next().value);
      const lines = tree.read(PATH).text.split(spec.eol);
      for (const [, block] of taken.toReversed())
        lines.splice(block.startLine - 1, block.endLine - block.startLine + 1, ...block.lines);
      const gone = taken.map(([[{ id }]]) => id);
      expect(lines.join(spec.eol)).toBe(render(spec, ({ name }) => !gone.includes(name)));
    }),
    { ...SEEDED, numRuns: 80 },
  );
});

test("a diff, applied as a patch, does what its edit does", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "b\n", "\n", "-\n"),
    maxLength: 40,
    size: "max",
  });
  const pieces = fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(pieces, text, (parts, tail) => {
      let [source, expected] = ["", ""];
      const replacements = parts.map(([kept, removed, added]) => {
        const start = source.length + kept.length;
        source += kept + removed;
        expected += kept + added;
        return { start, end: source.length, text: added };
      });
      source += tail;
      const edit = { path: PATH, baseHash: contentHash(source), replacements };
      expect(applyEdit(source, edit)).toEqual({ kind: "edited", text: expected + tail });
      expect(applyPatch(source, unifiedDiff(source, edit))).toBe(expected + tail);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("isolation rejects just the bad edits, in a number of runs that grows with them", async () => {
  const step = fc.record({
    path: fc.constantFrom("a", "b", "c"),
    flaw: fc.integer({ min: 0, max: 11 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 64, size: "max" }), async (specs) => {
      const steps = specs.map(({ path, flaw }) => ({ findings: [{ path }], flaw }));
      // A flaw of 0 names its step, 1 its file, and 2 nothing; the rest are no flaws.
      const damageOf = (each) =>
        [{ step: each }, { path: each.findings[0].path }, {}][each.flaw] ?? [];
      let runs = 0;
      const { accepted, rejected } = await isolateFailures(steps, async (passed, batch) => {
        runs++;
        return [...passed, ...batch].flatMap(damageOf);
      });
      expect(new Set(accepted)).toEqual(new Set(steps.filter(({ flaw }) => flaw > 2)));
      expect(rejected.size).toBe(steps.length - accepted.length);
      const unnamed = steps.filter(({ flaw }) => flaw === 1 || flaw === 2).length;
      expect(runs).toBeLessThanOrEqual(2 + unnamed * 14);
    }),
    SEEDED,
  );
});

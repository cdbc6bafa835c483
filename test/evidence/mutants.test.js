import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readMutableFile } from "../../src/evidence/mutants/mutable-file.ts";
import { faultOf, patchOf } from "../../src/evidence/mutants/mutant.ts";
import { loadParser } from "../../src/languages/parser.ts";
import { VENV_BIN } from "../support/paths.js";

const parse = await loadParser("python");

function mutantsOf(text) {
  const file = readMutableFile(parse, "code.py", { text, encoding: "utf8" });
  return text.split("\n").flatMap((_, index) => file.mutantsAt(index + 1));
}

const linesAfter = (mutants) => mutants.map((mutant) => faultOf(mutant).after.trim());

test.for([
  ["return grams <= 500", ["return grams < 500", "return grams <= 501", "return grams <= 499"]],
  ["return size > limit", ["return size >= limit", "return size > limit + 1"]],
  ["return value is None", ["return not (value)"]],
  ["return a and (b or c)", ["return a", "return (b or c)", "return a and (c)"]],
  ["return text.lower().split()", ["return text.split()", 'return text.lower().split(" ")']],
  ["return self.items.pop()", ["return self.items.pop(0)", "return self.items[-1]"]],
  ['send("in " + room, urgent=True)', ["pass", 'send("in ", urgent=True)', 'send("in " + room, )']],
  ["return kind in (A, B)", ["return kind in ( B)", "return kind in (A, )"]],
  ['return re.match(r"^a+", s)', ['return re.match(r"^a", s)', 'return re.search(r"^a+", s)']],
  ["total += price", ["total -= price", "total = price"]],
])("%s has the mutants that tell its tests apart", ([statement, wanted]) => {
  expect(linesAfter(mutantsOf(`def f():\n    ${statement}\n`))).toEqual(
    expect.arrayContaining(wanted),
  );
});

test("docstrings, annotations and code outside functions have no mutants", () => {
  const text = 'print(1 + 2)\n\n\ndef f(a: "A[1]") -> "B":\n    """Says 1."""\n    b: C[2]\n';

  expect(mutantsOf(text)).toEqual([]);
});

test("a BOM, CRLF and tabs change no fault", () => {
  const clean = "def f(a=1):\n    if a > 2:\n        return (a +\n            3)\n";
  const saved = `\uFEFF${clean.replaceAll("\n", "\r\n").replaceAll("    ", "\t")}`;
  const faults = (text) => JSON.stringify(mutantsOf(text).map(faultOf));

  expect(faults(saved).replaceAll("\\t", "    ")).toBe(faults(clean));
});

const { expression } = fc.letrec((tie) => {
  const inner = tie("expression");
  const gap = fc.constantFrom(" ", "\n        ", "  # a, (note\n        ");
  const shaped = (shape) => fc.tuple(inner, gap, inner).map(([a, space, b]) => shape(a, space, b));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "self.b", "0x10", "1_0", "2.5", "True", '"é"', 'f"{a}!"', '"""x\ny"""'),
      shaped((a, space, b) => `(${a}${space}<= ${b})`),
      shaped((a, space, b) => `(${a} not in${space}${b})`),
      shaped((a, space, b) => `((${a})${space}% ${b})`),
      shaped((a, space, b) => `(not ${a} or${space}${b})`),
      shaped((a, space, b) => `(${a} if${space}${b} else None)`),
      shaped((a, space, b) => `max(${a},${space}key=${b})`),
      shaped((a, space, b) => `(${a}).split(${space}${b})`),
      shaped((a, space, b) => `{${a}: ${b},${space}**a}`),
      shaped((a, space, b) => `[${a},${space}${b},]`),
      shaped((a, space, b) => `any(${a}${space}for a in ${b} if a)`),
      shaped((a, space, b) => `a[${a}:${space}${b}]`),
    ),
  };
});

const statement = fc
  .tuple(
    fc.constantFrom(
      "return $",
      "a = $",
      "self.b += $",
      "super().f($)",
      "raise $",
      "for a in $: pass",
    ),
    expression,
    fc.constantFrom("", "  # why"),
  )
  .map(([shape, value, comment]) => shape.replace("$", () => value) + comment);

test("every mutant compiles inside its class, and keeps the lines where they are", () => {
  const sources = fc
    .sample(statement, { seed: 4, numRuns: 120 })
    .map((code) => `if a:\n  class C:\n    @wrap\n    def f(self, a):\n      ${code}\n`);
  const patches = sources.flatMap((source) =>
    mutantsOf(source).map((mutant) => {
      const { headers, text } = patchOf(mutant);
      const patched = [...headers, text, ""].join("\n");
      expect(patched.split("\n").length, patched).toBe(source.split("\n").length);
      return patched;
    }),
  );
  const script = `
import json, sys
for source in json.load(sys.stdin.buffer):
    try: compile(source, "code.py", "exec")
    except SyntaxError: print(ascii(source))`;

  const broken = execFileSync(join(VENV_BIN, "python"), ["-Wignore", "-c", script], {
    input: JSON.stringify(patches),
  });

  expect(patches.length).toBeGreaterThan(1000);
  expect(broken.toString().split("\n").slice(0, 5)).toEqual([""]);
});

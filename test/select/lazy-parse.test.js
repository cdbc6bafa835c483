import fc from "fast-check";
import { expect, test } from "vitest";
import { loadParser } from "../../src/languages/parser.ts";
import { parsePython, parsePythonLazily } from "../../src/languages/python/codebase/parse.ts";
import { descendants } from "../../src/languages/python/codebase/syntax.ts";

const parse = await loadParser("python");

// `¶` is a line break that is not indented.
const STATEMENTS = [
  "x = 1",
  "from . import y  # def hidden():",
  '"""Text.¶def hidden():¶    pass¶"""',
  "r'''\\'''¶# class Hidden:'''",
  "rows = [¶1, 2,¶]",
  "total = 1 + \\¶2",
  'label = f"{row["#"]:\'>{width}}" + "é😀"',
  'f"""{{¶{x!r:#x}¶"""',
  "¶# At the margin.¶pass",
  "def short(): return {1: 2}",
  "check = lambda a: a[1:]",
];
const HEADERS = [
  "def f():",
  "async def g(a: dict = {1: ':'}) -> 'int':  # a: b",
  "@mark(1)\n»def h(¶    a,  # ):¶):",
  "class C(Base, flag=True):",
  "if x:",
];

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }),
  statement: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...STATEMENTS),
    fc.tuple(fc.constantFrom(...HEADERS), tie("block")),
  ),
}));

function render(statements, step, indent = "") {
  const lines = statements.map((each) =>
    typeof each === "string"
      ? indent + each.replace(/^¶(.*)¶/, `¶$1\n${indent}`)
      : `${indent}${each[0].replace("»", indent)}\n${render(each[1], step, indent + step)}`,
  );
  return lines.join("\n").replaceAll("¶", "\n");
}

const shapeOf = ({ root }) =>
  descendants(root)
    .slice(1)
    .map(({ type, field, start, end, text, tokens, imports, parent }) =>
      JSON.stringify([type, field, start, end, text, tokens, imports, parent.start]),
    );

test("a text parsed body by body gives the tree that it gives when parsed whole", () => {
  const layout = [fc.constantFrom("    ", "\t"), fc.constantFrom("\n", "\r\n")];
  const agrees = fc.property(block, ...layout, (statements, step, lineEnd) => {
    const text = `${render(statements, step)}\n`.replaceAll("\n", lineEnd);
    const [whole, lazy] = [parsePython(parse, text), parsePythonLazily(parse, text)];

    expect(shapeOf(lazy)).toEqual(shapeOf(whole));
    expect([lazy.problem, whole.problem]).toEqual([undefined, undefined]);
  });
  fc.assert(agrees, { seed: Number(process.env.SEED ?? 7), numRuns: 300 });
});

test("a body is not parsed until it is visited, and shows its fault then", () => {
  const given = [];
  const noting = (text) => given.push(text) && parse(text);
  const parsed = parsePythonLazily(noting, "def f():\n    return 1 +* 2\nx = 1\n");
  expect([given.join(), parsed.problem]).toEqual(["def f():0\nx = 1\n", undefined]);

  descendants(parsed.root);

  expect(parsed.problem).toMatch(/syntax error/);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { languageOf, withSyntax } from "../../src/languages/read.ts";
import { CASES, deleteTests, mapFiles, testsIn } from "./support.js";

function stillParses(path, text) {
  const language = languageOf(path);
  return !language || withSyntax(language, { path, text }, (root) => !root.hasError);
}

const FORMS = {
  LF: (text) => text,
  "a BOM and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
};

const rows = CASES.flatMap((one) => Object.keys(FORMS).map((form) => ({ ...one, form })));

test.for(rows)("$name with $form: finds every test and deletes cleanly", async (row) => {
  const before = mapFiles(row.before, FORMS[row.form]);
  const wanted = [...row.deleted, ...row.refused];

  const found = await testsIn(before);
  const { files, refused } = await deleteTests(before, ({ name }) => wanted.includes(name));

  expect(found.map(({ name }) => name).sort()).toEqual([...wanted, ...row.kept].sort());
  expect(files).toEqual(mapFiles(row.after, FORMS[row.form]));
  expect(refused.map(({ test }) => test.replace(/^.*?::/, "")).sort()).toEqual(
    row.refused.toSorted(),
  );
});

test.for(CASES)(
  "$name: any set of deletions parses and spares the other tests",
  async ({ before }) => {
    const all = await testsIn(before);
    const property = fc.asyncProperty(fc.subarray(all.map(({ id }) => id)), async (ids) => {
      const { files, refused } = await deleteTests(before, ({ id }) => ids.includes(id));

      const stays = ({ id }) => !ids.includes(id) || refused.some(({ test }) => test === id);
      const left = await testsIn(files);
      expect(left.map(({ hash }) => hash)).toEqual(all.filter(stays).map(({ hash }) => hash));
      for (const [path, text] of Object.entries(files))
        expect(await stillParses(path, text ?? ""), text).toBe(true);
    });
    await fc.assert(property, { seed: 5, numRuns: 20, examples: [[all.map(({ id }) => id)]] });
  },
);

test("a file with a syntax error is listed, and never edited", async () => {
  const before = { "a.test.js": 'it("a", () => {});\nit("b", () => {});\nconst = ;\n' };

  const { files, refused } = await deleteTests(before, ({ name }) => name === "a");

  expect(files).toEqual(before);
  expect(refused).toEqual([{ test: "a.test.js::a", reason: expect.stringMatching(/line 3/) }]);
});

test.for([
  ["src/main.rs", "fn main() {}\n"],
  ["src/lib.rs", "use std::fs;\n\nfn helper() {}\n"],
  ["src/tests/mod.rs", "pub fn helper() {}\n"],
  ["src/lib.rs", ""],
])("deleting the only test of %s keeps the rest of it: %j", async ([path, rest]) => {
  const before = { [path]: `${rest}#[test]\nfn only() { helper(fs::read); }\n` };

  const { files } = await deleteTests(before, () => true);

  expect(files).toEqual({ [path]: rest });
});

const INLINE = { extraLanguages: [{ name: "mine", matchers: [{ include: "*", inline: true }] }] };

test("an inline test leaves the top-level names that only it used", async () => {
  const kept = 'const RATE = 2;\nfunction fee() {}\nit("b", () => {});\n';
  const before = { "a.js": `${kept}it("a", () => fee(RATE));\n` };

  const { files } = await deleteTests(before, ({ name }) => name === "a", INLINE);

  expect(files["a.js"]).toBe(kept);
});

test.for([
  ["a.dart", "int fee() => 2;\nvoid main() {\n  test('a', () { fee(); });\n}\n"],
  ["A.java", "class A {\n  public void fee() {}\n  @Test void a() { fee(); }\n}\n"],
])("the last inline test of %s does not take the file with it", async ([path, text]) => {
  const { files, refused } = await deleteTests({ [path]: text }, () => true, INLINE);

  expect(files[path]).toBe(text);
  expect(refused[0].reason).toContain("it holds production code too");
});

test("a file that is not named for tests is never taken whole, with no setting", async () => {
  const text = "class Fees {\n  public void fee() {}\n  @Test void a() { fee(); }\n}\n";

  const { files } = await deleteTests({ "src/Latest.java": text }, () => true);

  expect(files["src/Latest.java"]).toBe(text);
});

test("a file that the build names keeps its last test", async () => {
  const before = {
    "package.json": '{ "scripts": { "test": "node --test test/only.js" } }',
    "test/only.js": 'it("a", () => {});\nit("b", () => {});\n',
  };

  const { files, refused } = await deleteTests(before, () => true);

  expect(files["test/only.js"]).toBe('it("b", () => {});\n');
  expect(refused).toEqual([
    { test: "test/only.js::b", reason: expect.stringContaining("package.json names it") },
  ]);
});

test("a class that inherits tests outlives its own", async () => {
  const before = {
    "Base.cs": "abstract class Base : Root { }\nclass Root {\n  [Fact] void Shared() { }\n}\n",
    "Child.cs": "class Child : Base {\n  [Fact] void Own() { }\n}\n",
  };

  const { files } = await deleteTests(before, ({ name }) => name === "Child::Own");

  expect(files["Child.cs"]).toBe("class Child : Base {\n}\n");
});

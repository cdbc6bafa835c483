import { describe, expect, test } from "vitest";
import { edited } from "../support/edits.js";
import { expectDeletion, OTHER_TESTS, PATH, STAYS } from "./support.js";

describe("layout", () => {
  test.for(
    Object.entries({
      "takes decorators, comments above and comments that trail the body": `
${STAYS}-
-
-# Why this exists,
-# at length.
-@slow(
-    1,
-
-)
-def test_gone():  # :(
-    pass
-
-    # assert later()


# About what follows.
LIMIT = 1
`,
      "leaves banners, headings and directives": `
${STAYS}

# ---------
# Rounding
# ---------
-# Its own.
-def test_gone_1(): ...


# Edge cases
-def test_gone_2(): ...


# fmt: off
-def test_gone_3(): ...


X = 1
`,
      "leaves a licence that touches the first test": `
# Copyright somebody
# Some licence
-def test_gone(): ...


${STAYS}`,
      "does not take the end of a string for a comment": `
${STAYS}X = """
# text"""
-def test_gone(): ...
`,
      "leaves no gap at the start or end of a class": `
class TestIt:
-    def test_gone_1(self): ...
-
    def test_stays(self): ...
-
-    def test_gone_2(self): ...


X = 1
`,
      "keeps a BOM and CRLF when the first lines go": `\uFEFF\r\n${STAYS}-\r\n-def test_gone(): ...\r\n`,
      "keeps a page break": `${STAYS}\f\n-def test_gone(): ...\n`,
      "leaves one blank line between imports and a constant": `
import os
-
-
-def test_gone(): ...
-

X = os
${STAYS}`,
      "removes a condition with the last test under it": `
-import sys
-
-if sys.platform == "win32":
-
-    def test_gone(): ...
-
-
${STAYS}`,
      "fills a branch that must stay": `
if WINDOWS:
-    def test_gone(): ...
+    pass
else:
    def test_stays(): ...
`,
    }),
  )("%s", ([, marked]) => expectDeletion(marked));

  test("keeps the BOM that stood before a deleted first test", async () => {
    const text = `\uFEFFdef test_gone(): ...\n\n\n${STAYS.trimEnd()}`;
    const { files } = await edited({ [PATH]: text }, ["test_gone"]);
    expect(files[PATH]).toBe(`\uFEFF${STAYS.trimEnd()}`);
  });
});

test.for([
  ["is used by other code in its file", "def test_gone(): ...\ndef test_b(): test_gone()\n"],
  [
    "is used by other code in its file",
    'def test_gone(): ...\n@mark.dependency(depends=["test_gone"])\ndef test_b(): ...\n',
  ],
  ["is used by tests/a.py", "def test_gone(): ...\n", { "tests/a.py": "from test_it import *\n" }],
  [
    "is used by tox.ini",
    "def test_gone(): ...\n",
    { "tox.ini": "[x]\nc = pytest tests/test_it.py::test_gone\n" },
  ],
  ["is defined more than once", "def test_gone(): 1\ndef test_gone(): 2\n"],
  [
    "overrides an inherited test",
    "class B:\n    def test_gone(s): 1\nclass TestA(B):\n    def test_gone(s): ...\n",
  ],
  ["is in a file that cannot be edited", "def test_gone(): ...\ndef broken(:\n"],
])("a test stays if it %s (%#)", async ([reason, text, others]) => {
  const { files, reasons } = await edited({ [PATH]: text, ...OTHER_TESTS, ...others }, [
    "test_gone",
  ]);
  expect(reasons).toEqual([expect.stringContaining(`test_gone ${reason}`)]);
  expect(files).toEqual({});
});

import { expect, test } from "vitest";
import { beforeAndAfter, edited } from "../support/edits.js";

const PATH = "tests/test_it.py";
const TABLE = `@pytest.mark.parametrize(
    "n",
    [1, 2],
)
def test_both(self, n):
    # Second.
    assert f(n) == """
    x
"""
`;

test.for([
  ["tabs", "\t", "\n"],
  ["two spaces and CRLF", "  ", "\r\n"],
])(
  "a merge is written in a file's own style (%s), and its strings are not",
  async ([, step, eol]) => {
    const styled = (text) => text.replaceAll("»", step).replaceAll("\n", eol);
    const { before, after } = beforeAndAfter(`
import os

+import pytest
+
from app import f


class TestIt:
»# First.
-»def test_a(self):
-»»assert f(1)
+»@pytest.mark.parametrize(
+»»"n",
+»»[1, 2],
+»)
+»def test_both(self, n):
+»»# Second.
+»»assert f(n) == """
+    x
+"""

»def test_between(self):
»»assert os
-
-»# Second.
-»def test_b(self):
-»»assert f(2)
`);
    const merge = { test: ["test_b", "test_a"], code: TABLE, imports: ["import pytest"] };
    const { files } = await edited({ [PATH]: styled(before), "app.py": "" }, [merge]);
    expect(files[PATH]).toBe(styled(after));
  },
);

test.for([
  ["with no imports", "+import pytest\n+\n+\n"],
  ["after a docstring", '"""Doc."""\n+\n+import pytest\n\n\n'],
  ["after a licence", "# Licence\n\n+import pytest\n+\n+\n"],
  ["after __future__", "from __future__ import annotations\n+\n+import pytest\n\n\n"],
  ["among its section", "import numpy\n+import pytest\nfrom yaml import load\n\n\n"],
  ["at the head of its section", "import os\n\n+import pytest\nimport yaml\n\n\n"],
  ["in the place of an orphan", "-import old\n+import pytest\n\n\n"],
  [
    "in the place of an orphan after a docstring",
    '"""Doc."""\n\n-import old\n+import pytest\n\n\n',
  ],
  ["only once", "import os, pytest\n\n\n"],
])("a new import goes %s", async ([, head]) => {
  const { before, after } = beforeAndAfter(`${head}-def test_a(): old\n+def test_a(): pytest\n`);
  const rewrite = {
    test: "test_a",
    code: "def test_a(): pytest",
    imports: ["import pytest", "import unused"],
  };
  const { files } = await edited({ [PATH]: before }, [rewrite]);
  expect(files[PATH]).toBe(after);
});

test("a rewrite keeps what its new code uses, and a missing final newline", async () => {
  const text = "import os\ndef test_a(): os.a";
  const { files } = await edited({ [PATH]: text }, [
    { test: "test_a", code: "def test_a(): os.b\n" },
  ]);
  expect(files[PATH]).toBe("import os\ndef test_a(): os.b");
});

test.for([
  ["does not parse", "def test_a(:"],
  ["does not parse", "def test_a():\n"],
  ["does not parse", "def test_a(): ...  # \rrun()"],
  ["holds no test", "import os"],
  ["holds more than tests", "def test_a(): ...\nrun()"],
  ["holds more than tests", "def helper(): ...\ndef test_a(): ..."],
  ["holds more than tests", "@pytest.fixture(autouse=True)\ndef test_a(): ...", ["import pytest"]],
  ["does not parse", "def test_a(): ...", ["import os; os.remove('x')"]],
  ["has a star import", "def test_a(): ...", ["from os import *"]],
  ["would hide the existing test_b", "def test_b(): ..."],
  ["imports path, which is something else", "def test_a(): path", ["from sys import path"]],
  ['holds "€"', 'def test_a(): "€"'],
])("new code is refused if it %s (%#)", async ([reason, code, imports]) => {
  const text = "# coding: latin-1\nfrom os import path\ndef test_a(): ...\ndef test_b(): ...\n";
  const { files, reasons } = await edited({ [PATH]: text }, [{ test: "test_a", code, imports }]);
  expect(reasons).toEqual([expect.stringContaining(`test_a has new code that ${reason}`)]);
  expect(files).toEqual({});
});

const SCRIPT = `import { a } from "./a.js";
import { b } from "./b.js";

describe("it", () => {
  test("first", () => {
    a();
  });

  test("second", () => {
    b();
  });
});
`;

test("another language's tests are deleted and rewritten, with their orphans", async () => {
  const rewrite = { test: "first", code: 'test("better", () => {\n  expect(a()).toBe(1);\n});' };
  const { files } = await edited({ "it.test.js": SCRIPT }, [rewrite, "second"]);
  expect(files["it.test.js"]).toBe(
    'import { a } from "./a.js";\n\ndescribe("it", () => {\n  test("better", () => {\n    expect(a()).toBe(1);\n  });\n});\n',
  );
});

test.for([
  ["does not parse", 'test("x", () => {'],
  ["holds other code", 'test("x", () => {});\nfetch("/");'],
  ["holds no test", "// nothing"],
])("in another language, new code that %s is refused and the rest proceed", async ([, code]) => {
  const text = `${SCRIPT}test("third", () => {});\n`;
  const { files, reasons } = await edited({ "it.test.js": text }, [
    { test: "first", code },
    "third",
  ]);
  expect(reasons).toEqual(["it::first cannot be edited without damage to its file"]);
  expect(files["it.test.js"]).toBe(SCRIPT);
});

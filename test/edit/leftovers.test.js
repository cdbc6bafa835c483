import { describe, expect, test } from "vitest";
import { beforeAndAfter, edited } from "../support/edits.js";
import { expectDeletion, OTHER_TESTS, STAYS } from "./support.js";

describe("what only the test used goes with it", () => {
  test.for(
    Object.entries({
      "a chain of fixture, helper, constant and import, but nothing that was unused before": `
import os
-import re

-import pytest
-
# Limits.
-LOW = 1
UNUSED = 1
-
-# What a word is.
-WORD = re.compile(LOW)
-"""Its docstring."""
-
-
-def words(n):
-    return WORD and words(n - 1)
-
-
-@pytest.fixture
-def text():
-    return words(1)
-
-
-def test_gone(text): ...


${STAYS}`,
      "single names of an import": `
-from os import a, b, c, d
+from os import b
from sys import (
-    e,  # for one test
    f,
-    g as h,
)
-import i, j
+import j
-def test_gone(): a, c, d, e, h, i
def test_stays(): b, f, j
`,
      "an import whose name lives on only as a word, an attribute or a local": `
-import json
-def test_gone(): json
def test_stays():
    """Uses json."""
    reply.json(json="json")
def test_local():
    import json
    json.dumps(1)
`,
      "an import for annotations, with its guard": `
-from typing import TYPE_CHECKING
-
-if TYPE_CHECKING:
-    from os import PathLike
-def test_gone(x: "list[PathLike]"): ...
${STAYS}`,
      "a class with its set-up": `
-import unittest
-
-
-class Things(unittest.TestCase):
-    """About things."""
-
-    def setUp(self):
-        self.x = 1
-
-    def test_gone(self): ...
-
-
${STAYS}`,
      "a method of its class": `
class TestIt:
-    def make(self): ...
-    def test_gone(self): self.make()
    def test_stays(self): ...
`,
      "the file": `
-"""Tests."""
-import unittest
-pytestmark = []
-def test_gone(): ...
-if __name__ == "__main__":
-    unittest.main()
`,
    }),
  )("%s", ([, marked]) => expectDeletion(marked));

  test("a project import that acts on nothing, or whose effects another import brings", () =>
    expectDeletion(
      "-import plain\n-from app.core import a\nimport app.api\n-def test_gone(): plain, a\ndef test_stays(): app\n",
      {
        "plain.py": "X = 1\ndef f(): print()\n",
        "app/__init__.py": "",
        "app/core.py": "start()\n",
        "app/api.py": "from . import core\n",
      },
    ));
});

describe("what something else needs stays", () => {
  const fixture = (options = "") => `import pytest\n@pytest.fixture${options}\ndef thing(): ...\n`;
  const REGISTRY = "ALL = {}\ndef add(f): ...\nclass Base:\n    def __init_subclass__(cls): ...\n";
  const plugin = (code) => ({ "plugin.py": code, "registry.py": REGISTRY });

  test.for([
    ["an autouse fixture", fixture("(autouse=True)")],
    ["a fixture named in a mark", `${fixture()}pytestmark = pytest.mark.usefixtures("thing")\n`],
    [
      "a fixture that an installed plugin's fixture may ask for",
      `${fixture()}def test_page(client): ...\n`,
    ],
    ["a fixture of a plugin", fixture(), { "conftest.py": 'pytest_plugins = ["tests.test_it"]\n' }],
    ["a fixture with a computed name", `${fixture()}def f(r, n): r.getfixturevalue(n)\n`],
    [
      "a fixture that a conftest asks for",
      fixture(),
      { "conftest.py": "@fixture\ndef f(thing): 1\n" },
    ],
    [
      "a fixture in pytest's settings",
      fixture(),
      { "pytest.ini": "[pytest]\nusefixtures = thing\n" },
    ],
    [
      "a fixture that an inherited test asks for",
      `from base import Base\n${fixture()}class TestIt(Base): ...\n`,
      { "tests/base.py": "class Base:\n    def test_it(self, thing): ...\n" },
    ],
    [
      "an imported autouse fixture",
      "from shared import thing\n",
      { "tests/shared.py": fixture("(autouse=True)") },
    ],
    [
      "a helper that another file imports",
      "def thing(): ...\n",
      { "tests/a.py": "from test_it import thing\n" },
    ],
    [
      "a helper that a string names",
      "def thing(): ...\n",
      { "run.py": 'load("tests.test_it:thing")\n' },
    ],
    ["an import that a patch names", 'import thing\nTARGET = f"{__name__}.thing"\n'],
    ["an import in a string condition", 'import thing\nm = mark.skipif("thing.x > 1")\n'],
    ["an import in a match pattern", "import thing\nmatch 1:\n    case thing.X: ...\n"],
    ["an import marked noqa", "import thing  # noqa: F401\n"],
    ["an optional import", "try:\n    import thing\nexcept ImportError:\n    pass\n"],
    ["a name in a file that uses globals()", 'def thing(): ...\ndef f(n): globals()["t" + n]\n'],
    [
      "a constant that a hook reads",
      "thing = 1\n",
      { "conftest.py": "@fixture\ndef f(r): r.module.thing\n" },
    ],
    ["a value that is computed with effects", 'import pytest\nthing = pytest.importorskip("x")\n'],
    [
      "a helper that registers itself",
      "from registry import add\n@add\ndef thing(): ...\n",
      plugin(""),
    ],
    [
      "an import that fills a registry",
      "import plugin as thing\n",
      plugin("import registry\nregistry.ALL[1] = 1\n"),
    ],
    [
      "an import that decorates",
      "from plugin import thing\n",
      plugin("from registry import add\n@add\ndef thing(): 1\n"),
    ],
    [
      "an import that subclasses",
      "from plugin import thing\n",
      plugin("from registry import Base\nclass thing(Base): ...\n"),
    ],
    [
      "an import of an import with effects",
      "import plugin as thing\n",
      { ...plugin("import deep\n"), "deep.py": "go()\n" },
    ],
  ])("%s", ([, kept, others]) =>
    expectDeletion(`${kept}-def test_gone(thing): ...\n${STAYS}`, others),
  );

  const BASE = { "tests/base.py": "class Base:\n    def test_it(self): self.make()\n" };
  test.for([
    [
      "a class that inherits tests",
      "from base import Base\nclass TestIt(Base):\n-    def test_gone(self): ...\n+    pass\n",
      BASE,
    ],
    [
      "a method that its base calls",
      "from base import Base\nclass TestIt(Base):\n    def make(self): ...\n-    def test_gone(self): self.make()\n",
      BASE,
    ],
    [
      "a class with a base from another package",
      "from kit import Suite\nclass TestIt(Suite):\n-    def test_gone(self): ...\n+    pass\n",
    ],
    [
      "a file that imports tests",
      "from base import Base as TestIt\n-def test_gone(): TestIt\n",
      BASE,
    ],
    [
      "a file that alone loads a plugin",
      "import plugin\n-def test_gone(): ...\n",
      plugin("go()\n"),
    ],
    ["a file that makes tests in a loop", "for n in 'ab':\n    make(n)\n-def test_gone(): ...\n"],
    [
      "a file that a script names",
      "X = 1\n-def test_gone(): ...\n",
      { Makefile: "t:\n\tpytest tests/test_it.py tests/test_other.py\n" },
    ],
  ])("%s", ([, marked, others]) => expectDeletion(marked, others));
});

test("a module that pytest collects only as it collects all keeps its production code", async () => {
  const marked =
    "-import math\n-\n-\ndef fee():\n    return 2\n-\n-\n-def test_gone():\n-    assert fee() < math.pi\n";
  const { before, after } = beforeAndAfter(marked);
  const others = { "pytest.ini": "[pytest]\npython_files = *.py\n", ...OTHER_TESTS };

  const { files } = await edited({ "fees.py": before, ...others }, ["test_gone"]);

  expect(files).toEqual({ "fees.py": after });
});

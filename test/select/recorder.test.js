import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { outcomesOf, useOtherRecorder } from "./support.js";

const FILES = {
  "pytest.ini":
    "[pytest]\npythonpath = .\nDJANGO_SETTINGS_MODULE = settings\naddopts = --doctest-modules --cov=shop --cov-branch --cov-fail-under=100\n",
  ".gitignore": "__pycache__\n",
  "settings.py":
    'INSTALLED_APPS = ["shop"]\nSECRET_KEY = "x"\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}\n',
  "shop/__init__.py": "",
  "shop/models.py":
    "from django.db import models\nclass Item(models.Model):\n    price = models.IntegerField()\n    def gross(self):\n        return self.price * 2\n",
  "shop/sums.py": `"""Sums."""
from __future__ import annotations
def double(n):
    """
    >>> double(2)
    4
    """
    return n * 2
async def later(n):
    return n * 2
def same(n):
    return n
`,
  "test_shop.py": `import os, pickle, unittest, warnings
import pytest
from hypothesis import given, settings, strategies
from shop import models, sums

@pytest.mark.django_db
def test_django():
    assert models.Item.objects.create(price=2).gross() == 4

@pytest.mark.asyncio
async def test_asyncio():
    assert await sums.later(2) == 4

@settings(max_examples=3, database=None, deadline=None)
@given(strategies.integers(1, 9))
def test_hypothesis(n):
    assert sums.double(n) == n + n

class Old(unittest.TestCase):
    def test_unittest(self):
        self.assertEqual(sums.double(2), 4)

def test_nothing_shows():
    assert [name for name in vars(sums) if name[0] != "_"] == ["annotations", "double", "later", "same"]
    assert sums.__doc__ == "Sums." and sums.same(1) == 1
    assert os.stat in os.supports_fd or os.name == "nt"
    assert pickle.loads(pickle.dumps(os.stat))(".").st_mode
    assert hash(sums.same.__code__)
`,
};

test.concurrent.for(["this Python", "a Python with the other recorder"])(
  "on %s, recording works beside the common plugins, and leaves nothing for a plain run to find",
  async (python, t) => {
    const repo = createRepo(t, FILES);
    if (python !== "this Python") useOtherRecorder(t, repo);
    delete repo.env.PYTEST_ADDOPTS;
    delete repo.env.PYTHONDONTWRITEBYTECODE;
    expect(await outcomesOf(repo, "record")).toMatchObject({ code: 0, failed: [] });
    const traces = await repo.run(
      "git",
      "grep",
      "--no-index",
      "--no-exclude-standard",
      "-l",
      "tests-diet hits",
      "--",
      "*.pyc",
    );
    expect(traces).toMatchObject({ code: 1, stdout: "", stderr: "" });

    for (const path of ["shop/models.py", "shop/sums.py"])
      repo.write({ [path]: repo.read(path).replaceAll("* 2", "* 30") });
    const { ran, failed } = await outcomesOf(repo, "test");

    expect(failed.map((id) => id.replace(/.*[:.]/, "")).sort()).toEqual([
      "double",
      "test_asyncio",
      "test_django",
      "test_hypothesis",
      "test_unittest",
    ]);
    expect(ran.sort()).toEqual(failed.sort());
  },
);

test("a change to Django's URLs reaches the tests that find them already loaded", async (t) => {
  const repo = createRepo(t, {
    "pytest.ini": "[pytest]\npythonpath = .\nDJANGO_SETTINGS_MODULE = settings\n",
    "settings.py": 'SECRET_KEY = "x"\nROOT_URLCONF = "urls"\n',
    "urls.py":
      'from django.urls import path\nurlpatterns = [path("a/", print, name="a"), path("b/", print, name="b")]\n',
    "test_urls.py":
      'from django.urls import reverse\ndef test_a(): assert reverse("a") == "/a/"\ndef test_b(): assert reverse("b") == "/b/"\n',
  });
  delete repo.env.PYTEST_ADDOPTS;
  await repo.cli("record");
  repo.replace("urls.py", '"b/"', '"c/"');

  expect((await outcomesOf(repo, "test")).failed).toEqual(["test_urls.py::test_b"]);
});

test("a sitecustomize of the user's still runs, in pytest and in its children", async (t) => {
  const repo = createRepo(t, {
    "test_site.py": `import subprocess, sys
def test():
    assert sys.customized
    assert subprocess.check_output([sys.executable, "-c", "import sys; print(sys.customized)"], stderr=subprocess.STDOUT).strip() == b"1"
`,
  });
  repo.write({ "../site/sitecustomize.py": "import sys\nsys.customized = 1\n" });
  repo.env.PYTHONPATH = `${repo.scratch}/site`;

  expect(await outcomesOf(repo, "record")).toMatchObject({ code: 0, ran: ["test_site.py::test"] });
});

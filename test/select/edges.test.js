import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createRepo } from "../support/repo.js";
import { outcomesOf, useOtherRecorder } from "./support.js";

const CHANGE = /«([^|]*)\|([^»]*)»/g;

function packagesOf(side) {
  const text = readFileSync(new URL("edges.txt", import.meta.url), "utf8");
  const files = { "pytest.ini": "[pytest]\npython_files = test.py\npythonpath = .\n" };
  for (const block of text.split(/^== /m).slice(1)) {
    const [name, ...sections] = block.split(/^-- (.+)\n/m);
    files[`${name.trim()}/__init__.py`] = "";
    for (let index = 0; index < sections.length; index += 2) {
      files[`${name.trim()}/${sections[index]}`] = sections[index + 1].replace(CHANGE, side);
    }
  }
  return files;
}

test.concurrent.for(["this Python", "a Python with the other recorder"])(
  "a change reaches the tests it breaks along every kind of edge, on %s",
  async (python, t) => {
    const repo = createRepo(t, packagesOf("$1"));
    if (python !== "this Python") useOtherRecorder(t, repo);
    const before = await outcomesOf(repo, "record");
    expect(before.failed).toEqual([]);

    repo.write(packagesOf("$2"));
    const after = await outcomesOf(repo, "test");

    expect(after.failed.toSorted()).toEqual(
      before.ran.filter((id) => id.includes("::test_breaks")).toSorted(),
    );
    expect(after.ran.filter((id) => id.includes("::test_spared"))).toEqual([]);
  },
);

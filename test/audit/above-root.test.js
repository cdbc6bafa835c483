import { join } from "node:path";
import { expect, test } from "vitest";
import { commitTree, workingTree } from "../../src/system/trees.ts";
import { createRepo } from "../support/repo.js";
import { auditOf, IMPORTS, projectOf, py } from "./support.js";

const feeTest = (name) => `def ${name}():\n    assert fee(9) == 3\n\n\n`;
const TWINS = { "tests/test_a.py": IMPORTS + feeTest("test_nightly") + feeTest("test_fee") };
const COPIES = {
  "tests/old/test_a.py": IMPORTS + feeTest("test_fee"),
  "tests/test_b.py": IMPORTS + feeTest("test_fee"),
};
const ini = (line) => ({ "pytest.ini": `[pytest]\n${line}\n` });
const SKIPS_NIGHTLY = py`
  def pytest_collection_modifyitems(items):
      items[:] = [item for item in items if "nightly" not in item.name]
`;

test.for([
  ["settings that change nothing", ini("addopts = -q"), TWINS, ["test_fee"]],
  ["-k", ini('addopts = -k "not nightly"'), TWINS, []],
  ["--deselect", ini("addopts = --deselect api/tests/test_a.py::test_nightly"), TWINS, []],
  ["python_functions", ini("python_functions = test_f*"), TWINS, []],
  ["norecursedirs", ini("norecursedirs = api/tests/old"), COPIES, []],
  ["a hook", { ...ini(""), "conftest.py": SKIPS_NIGHTLY }, TWINS, []],
  [
    "collect_ignore",
    { ...ini(""), "conftest.py": 'collect_ignore = ["api/tests/old"]' },
    COPIES,
    [],
  ],
])("the rules heed %s above the project's root", async ([, above, tests, deleted], t) => {
  const inner = Object.entries(projectOf(tests)).map(([path, text]) => [`api/${path}`, text]);
  const repo = createRepo(t, { ...above, ...Object.fromEntries(inner) });
  const root = join(repo.root, "api");

  // As in a review with no measurements, where no run of pytest can veto a rule.
  for (const tree of [workingTree(root), commitTree(root, "HEAD")]) {
    const { findings } = await auditOf({}, { tree });
    expect(findings.map((finding) => finding.test.split("::")[1])).toEqual(deleted);
  }
});

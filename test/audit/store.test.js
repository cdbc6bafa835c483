import { expect, test } from "vitest";
import { DEFAULTS } from "../../src/config/defaults.ts";
import { discoverTests } from "../../src/languages/discover.ts";
import { contextHashes } from "../../src/rules/context-hashes.ts";
import { useModel } from "../support/model-server.js";
import { createRepo } from "../support/repo.js";
import { auditOf, IMPORTS, projectOf, treeOf } from "./support.js";

const [FEES, SLUGS] = ["tests/test_fees.py", "tests/test_slugs.py"];
const REPORT = ".tests-diet/tests-diet.json";
const feeTest = (name) => `def ${name}():\n    assert fee(9) == 3\n\n\n`;
const slugTest = (name) => `def ${name}():\n    assert slug("A") == "a"\n\n\n`;
const TWO_PAIRS = projectOf({
  [FEES]: IMPORTS + feeTest("test_a") + feeTest("test_b"),
  [SLUGS]: IMPORTS + slugTest("test_c") + slugTest("test_d"),
});

const audit = (repo, ...flags) => repo.cli("audit", "--no-model", "--evidence-seconds=0", ...flags);
const stored = (repo) => JSON.parse(repo.read(REPORT));
const deletions = ({ findings }) => findings.map(({ test, coveredBy }) => `${test} < ${coveredBy}`);

test("an audit since a base judges only what was added, and keeps the other stored findings", async (t) => {
  const repo = createRepo(t, TWO_PAIRS);
  await audit(repo);
  repo.replace(FEES, IMPORTS, IMPORTS + feeTest("test_new"));

  const { stdout } = await audit(repo, "--base=main", "--json");

  expect(deletions(JSON.parse(stdout))).toEqual([`${FEES}::test_new < ${FEES}::test_a`]);
  expect(deletions(stored(repo))).toEqual([
    `${FEES}::test_new < ${FEES}::test_a`,
    `${FEES}::test_b < ${FEES}::test_a`,
    `${SLUGS}::test_d < ${SLUGS}::test_c`,
  ]);
});

test("two partial audits at once lose nothing, and do not delete each other's cover", async (t) => {
  // Each audit takes the other file's twin for the cover. The one that is stored second must yield.
  const twin = (name) => `def test_${name}_twin():\n    assert fee(900) == 7\n\n\n`;
  const twins = twin("one") + twin("other");
  const repo = createRepo(t, {
    ...TWO_PAIRS,
    [FEES]: TWO_PAIRS[FEES] + twins,
    [SLUGS]: TWO_PAIRS[SLUGS] + twins,
  });

  await Promise.all([FEES, SLUGS].map((path) => audit(repo, `--only=${path}`)));

  const { findings, files } = stored(repo);
  const deleted = findings.map(({ test }) => test);
  expect(files.map(({ path }) => path)).toEqual([FEES, SLUGS]);
  expect(deleted).toEqual(expect.arrayContaining([`${FEES}::test_b`, `${SLUGS}::test_d`]));
  expect(deleted.filter((id) => id.endsWith("_twin"))).toHaveLength(3);
  expect(findings.filter(({ coveredBy }) => deleted.includes(coveredBy))).toEqual([]);
});

test("a test that covered a deleted one is the twin that stays in every later audit", async (t) => {
  const repo = createRepo(t, projectOf({ [FEES]: TWO_PAIRS[FEES] }));
  await audit(repo);
  repo.write({ [FEES]: IMPORTS + feeTest("test_a") });
  await audit(repo);
  repo.replace(FEES, IMPORTS, IMPORTS + feeTest("test_first"));

  await audit(repo, "--fresh");

  expect(deletions(stored(repo))).toEqual([`${FEES}::test_first < ${FEES}::test_a`]);
});

test("a prefix that matches no test file is refused", async () => {
  await expect(auditOf(TWO_PAIRS, { only: "test/" })).rejects.toThrow('starts with "test/"');
});

test("a test that only moved to another file is not audited again", async () => {
  const moved = {
    ...TWO_PAIRS,
    [FEES]: IMPORTS,
    [SLUGS]: TWO_PAIRS[SLUGS] + feeTest("test_a") + feeTest("test_new"),
  };

  const { scope } = await auditOf(moved, { base: treeOf(TWO_PAIRS) });

  expect(scope).toEqual([`${SLUGS}::test_new`]);
});

test("rebase follows tests that moved, and names those that need a new audit", async (t) => {
  const repo = createRepo(t, TWO_PAIRS);
  await audit(repo);
  repo.write({ [FEES]: null, "tests/test_post.py": `# Post\n${TWO_PAIRS[FEES]}` });
  repo.replace(SLUGS, '"a"', '"a" * 1');

  const { stdout } = await repo.cli("rebase");

  expect(stdout).toContain(`${SLUGS}::test_d: ${SLUGS}::test_c was edited`);
  expect(stored(repo).findings).toMatchObject([
    { test: "tests/test_post.py::test_b", startLine: 9, coveredBy: "tests/test_post.py::test_a" },
  ]);
});

test("without pytest the rules still report, and the audit says that it is incomplete", async (t) => {
  const repo = createRepo(t, TWO_PAIRS);

  const { code, stdout } = await audit(repo, "--python=no-such-python");

  expect(code).toBe(2);
  expect(stdout).toContain("could not be measured");
  expect(stored(repo).findings).toHaveLength(2);
});

test("when the model refuses, its tests are unaudited and never kept", async (t) => {
  const repo = createRepo(t, TWO_PAIRS);
  await useModel(t, repo, () => ({ status: 401 }));

  const { code } = await repo.cli("audit", "--evidence-seconds=0");

  expect(code).toBe(2);
  expect(stored(repo).findings.map(({ action }) => action)).toEqual(["delete", "delete"]);
  expect(stored(repo).files.filter(({ unaudited }) => unaudited)).toHaveLength(2);
});

test.for(["{", '{"version": 1, "findings": [null]}'])(
  "the stored report %s is refused with the remedy",
  async (damaged, t) => {
    const repo = createRepo(t, TWO_PAIRS);
    repo.write({ [REPORT]: damaged });

    expect(await repo.cli("rebase")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Run `tests-diet audit` again"),
    });
  },
);

const CONTEXT = {
  "conftest.py":
    "import pytest\nfrom tests.kit import make\n@pytest.fixture\ndef cart():\n    return make()\n@pytest.fixture\ndef unused():\n    return 1\n",
  "tests/kit.py": "from shop import Cart\ndef make():\n    return Cart()\n",
  [FEES]: `${IMPORTS}LIMIT = 500\ndef test_it(cart):\n    assert fee(LIMIT)\n${slugTest("test_other")}`,
};

test.for([
  ["a constant that it reads", true, FEES, "500", "501"],
  ["a helper of its fixture", true, "tests/kit.py", "Cart()", "Cart(1)"],
  ["a keep comment", true, FEES, "def test_it", "# tests-diet: keep\ndef test_it"],
  [
    "a fixture that becomes autouse",
    true,
    "conftest.py",
    "fixture\ndef unused",
    "fixture(autouse=True)\ndef unused",
  ],
  ["a fixture that it does not use", false, "conftest.py", "return 1", "return 2"],
  ["its neighbour", false, FEES, slugTest("test_other"), ""],
  ["an import that it does not use", false, FEES, ", slug", ""],
  ["the code under test", false, "shop.py", "<= 500", "< 500"],
])("a change to %s makes a test's findings stale: %s", async ([, isStale, path, old, next]) => {
  const hashIn = async (files) => {
    const tree = treeOf(files);
    return (await contextHashes(tree, await discoverTests(tree, DEFAULTS))).get(`${FEES}::test_it`);
  };
  const files = projectOf(CONTEXT);

  const after = await hashIn({ ...files, [path]: files[path].replace(old, next) });

  expect(after !== (await hashIn(files))).toBe(isStale);
});

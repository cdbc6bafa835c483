import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeReports } from "../../src/commands/merge-reports.ts";
import { pathOf } from "../../src/domain/ids.ts";
import { testReportSchema } from "../../src/report/test-schema.ts";
import { planShards } from "../../src/select/shards.ts";
import { shadowOf } from "../../src/select/summary.ts";
import { createRepo } from "../support/repo.js";
import { passing, testReport } from "../support/test-report.js";

const SEEDED = { seed: 1, numRuns: 200 };
const counts = fc.integer({ min: 1, max: 8 });

function fileOf(durations, number) {
  const path = `tests/test_${number}.py`;
  const tests = durations.map((seconds, index) => ({ id: `${path}::test_${index}`, seconds }));
  return { path, tests, spared: [`${path}::test_spared`], reason: "" };
}

const suites = (durations, minLength = 0) =>
  fc
    .array(fc.array(durations, { minLength, maxLength: minLength + 30 }), { minLength: 1 })
    .map((files) => files.map(fileOf));

function runs({ files, unlisted }, id) {
  const file = files.find(({ path }) => path === pathOf(id));
  if (!file) return unlisted === "all";
  return !file.spared.includes(id) && (file.only?.includes(id) ?? true);
}

test("every test runs in exactly one shard, those that nobody has seen too", () => {
  const durations = fc.nat(1000).map((n) => n ** 3 / 1e6);
  fc.assert(
    fc.property(suites(durations), counts, fc.boolean(), (files, count, wholeSuite) => {
      const { shards } = planShards(files, count, wholeSuite);
      const times = (id) => shards.filter(({ scope }) => runs(scope, id)).length;

      const ids = files.flatMap(({ path, tests }) => [
        `${path}::new`,
        ...tests.map(({ id }) => id),
      ]);
      expect(ids.filter((id) => times(id) !== 1)).toEqual([]);
      expect(files.flatMap(({ spared }) => spared).filter(times)).toEqual([]);
      expect(times("tests/unlisted.yaml::test")).toBe(wholeSuite ? 1 : 0);
    }),
    SEEDED,
  );
});

test("shards are within 10% of each other, in whatever order the files come", () => {
  const durations = fc.integer({ min: 1, max: 20 });
  fc.assert(
    fc.property(suites(durations, 300), counts, (files, count) => {
      const { shards, partition } = planShards(files, count, false);

      const seconds = shards.map((shard) => shard.seconds);
      expect(Math.max(...seconds) / Math.min(...seconds)).toBeLessThan(1.1);
      expect(planShards(files.toReversed(), count, false).partition).toBe(partition);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test("shards join into the whole suite, and a lost or stray one is never green", async (t) => {
  const repo = createRepo(t, {
    "conftest.py": `import pytest
def pytest_collect_file(file_path, parent):
    if file_path.name == "custom.py":
        return pytest.Module.from_parent(parent, path=file_path)
`,
    "custom.py": passing("test_custom"),
    "test_a.py": passing("test_a"),
    "test_b.py": passing("test_b"),
  });
  const shard = async (name) =>
    testReportSchema.parse(await testReport(repo, "--all", "--shard", name));
  const [first, second] = [await shard("1/2"), await shard("2/2")];
  const stray = { ...second, shard: { ...second.shard, partition: "another" } };
  const merged = (...reports) => mergeReports({ settings: {} }, reports, 2).run;

  expect(merged(first, second).verdict).toBe("passed");
  expect(
    merged(first, second)
      .results.map(({ id }) => id)
      .sort(),
  ).toEqual(["custom.py::test_custom", "test_a.py::test_a", "test_b.py::test_b"]);
  expect(merged(first, first)).toMatchObject({
    verdict: "incomplete",
    problem: expect.stringContaining("shard: 2"),
  });
  expect(merged(first, stray)).toMatchObject({
    verdict: "incomplete",
    problem: expect.stringContaining("different ways"),
  });
});

test("a shard that does not exist is refused", async (t) => {
  const { code, stderr } = await createRepo(t, {}).cli("test", "--shard", "3/2");

  expect(code).toBe(1);
  expect(stderr).toContain("Give I/N");
});

test("a shadow run tells what the selection would have saved and missed", () => {
  const result = (id, outcome, seconds) => ({ id, outcome, seconds });
  const run = {
    results: [
      result("a.py::run", "failed", 1),
      result("a.py::spared", "failed", 2),
      result("b.py::other", "passed", 4),
    ],
    collectionErrors: [{ path: "c.py" }, { path: "conftest.py" }],
    seconds: 8,
  };
  const selection = { kind: "some", files: [{ path: "a.py", spared: ["a.py::spared"] }] };

  expect(shadowOf({ selection }, run)).toMatchObject({
    tests: 1,
    secondsSaved: 6,
    missed: ["c.py", "a.py::spared"],
  });
});

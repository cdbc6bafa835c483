import type { Project } from "../config/project.ts";
import { counted } from "../domain/figures.ts";
import type { PytestRun, ShadowResult, TestReport } from "../domain/test-run.ts";
import { pytestForPeople } from "../pytest/command.ts";
import { digestOf } from "../pytest/digest.ts";

/** Joins the reports of `count` shards. It is green only if together they ran the whole selection. */
export function mergeReports(
  project: Project,
  reports: readonly TestReport[],
  count: number,
): TestReport {
  // A shard that was run again replaces its earlier report.
  const byIndex = new Map(reports.map((report) => [report.shard?.index, report]));
  const indices = Array.from({ length: count }, (_, index) => index + 1);
  const shards = indices.flatMap((index) => byIndex.get(index) ?? []);
  const lost = indices.filter((index) => !byIndex.has(index));
  const partitions = new Set(shards.map(({ shard }) => `${shard?.count} ${shard?.partition}`));

  const gaps = [
    lost.length > 0 &&
      `No results arrived from ${counted(lost.length, "shard")}: ${lost.join(", ")}.`,
    (partitions.size > 1 || shards.some(({ shard }) => shard?.count !== count)) &&
      "The shards divided the tests in different ways, so some may not have run. Give every shard the same commit, map and count.",
  ].filter((gap) => gap !== false);

  const run = mergeRuns(shards, gaps);
  return {
    version: 1,
    selection: shards[0]?.selection ?? { kind: "none", basis: "request", reason: "no shard ran" },
    run,
    digest: digestOf(run, pytestForPeople(project), shards[0]?.options),
    shadow: mergeShadows(shards.flatMap(({ shadow }) => shadow ?? [])),
  };
}

function mergeRuns(shards: readonly TestReport[], gaps: readonly string[]): PytestRun {
  const runs = shards.map(({ run }) => run);
  const problems = shards.flatMap(({ run, shard }) => {
    const problem = run.verdict === "interrupted" ? "It was interrupted." : run.problem;
    return problem ? `Shard ${shard?.index}: ${problem}` : [];
  });
  const isWhole = gaps.length === 0 && runs.every(({ verdict }) => verdict === "passed");
  // Each shard that runs part of a broken file meets its error.
  const errors = runs.flatMap((run) => run.collectionErrors);
  return {
    verdict: runs.some(({ verdict }) => verdict === "failed")
      ? "failed"
      : isWhole
        ? "passed"
        : "incomplete",
    results: runs.flatMap((run) => run.results),
    collectionErrors: [...new Map(errors.map((error) => [error.path, error])).values()],
    seconds: Math.max(0, ...runs.map((run) => run.seconds)),
    problem: [...gaps, ...problems].join("\n") || undefined,
  };
}

function mergeShadows([first, ...rest]: readonly ShadowResult[]): ShadowResult | undefined {
  if (!first) return undefined;
  return rest.reduce(
    (sum, next) => ({
      selection: sum.selection,
      tests: sum.tests + next.tests,
      secondsSaved: sum.secondsSaved + next.secondsSaved,
      missed: [...new Set(sum.missed.concat(next.missed))],
    }),
    first,
  );
}

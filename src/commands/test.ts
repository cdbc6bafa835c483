import type { Project } from "../config/project.ts";
import type { Decision } from "../domain/selection.ts";
import type { PytestRun, RunScope, Shard, TestReport } from "../domain/test-run.ts";
import { pytestForPeople } from "../pytest/command.ts";
import { digestOf } from "../pytest/digest.ts";
import { runPytest } from "../pytest/run.ts";
import { decideAll } from "../select/decisions.ts";
import { listFiles } from "../select/static/files.ts";
import { shadowOf, summarize } from "../select/summary.ts";
import { decide, type SelectionOptions } from "./affected.ts";
import { divide } from "./shards.ts";

export type TestOptions = SelectionOptions & {
  shard?: Shard;
  /** Files or node ids to run in place of a selection. */
  tests?: readonly string[];
  /** Run everything, and report what the selection would have saved and missed. */
  shadow?: boolean;
  signal?: AbortSignal;
};

const NOTHING_RAN: PytestRun = { verdict: "passed", results: [], collectionErrors: [], seconds: 0 };

export async function runTests(project: Project, options: TestOptions = {}): Promise<TestReport> {
  const { shard, tests = [], args, signal } = options;
  const shadowed = options.shadow ? await decide(project, { ...options, all: false }) : undefined;
  const decision =
    tests.length > 0
      ? decideAll("request", ["these tests were asked for"])
      : await decide(project, { ...options, all: options.all || options.shadow });

  const plan = shard && divide(project, decision, shard.count, args);
  const scope =
    shard && plan ? plan.shards[shard.index - 1]?.scope : scopeOf(project, decision, options);
  const run =
    scope && decision.selection.kind !== "none" && !isEmpty(scope)
      ? await runPytest(project, { ...scope, targets: tests, args, signal })
      : NOTHING_RAN;

  return {
    version: 1,
    selection: summarize(decision),
    shard: shard && plan && { ...shard, partition: plan.partition },
    run,
    digest: digestOf(run, pytestForPeople(project)),
    shadow: shadowed && shadowOf(shadowed, run),
  };
}

function scopeOf(
  project: Project,
  { selection }: Decision,
  { within, tests }: TestOptions,
): RunScope {
  if (selection.kind === "some") return { files: selection.files };
  if (!within || tests?.length) return {};
  const paths = [...listFiles(project).blobs.keys()].filter(within);
  return { files: paths.map((path) => ({ path, spared: [] })) };
}

/** A shard can be left with nothing, and then pytest need not start. */
function isEmpty({ files, unlisted }: RunScope): boolean {
  return unlisted === "none" && files?.length === 0;
}

import type { Project } from "../config/project.ts";
import { sumOf } from "../domain/collections.ts";
import type { Decision, SelectedFile } from "../domain/selection.ts";
import type { SelectionSummary } from "../domain/test-run.ts";
import { planShards, type ShardPlan } from "../select/shards.ts";
import { suiteFiles } from "../select/static/select.ts";
import { summarize } from "../select/summary.ts";
import { decide } from "./affected.ts";
import type { SelectionOptions } from "./selection-plan.ts";

type Matrix = {
  selection: SelectionSummary;
  /** 0 if nothing is affected. */
  count: number;
  /** What the `shard.partition` of each shard's report must be. */
  partition: string;
  /** Each shard's estimated time. Without a map, a file counts as one second. */
  seconds: number[];
};

type MatrixOptions = SelectionOptions & {
  maxShards: number;
  /** No shard is added for less work than this, since a job takes time to start. */
  shardSeconds?: number;
};

const SHARD_SECONDS = 60;

/** How many shards the selection is worth. */
export async function planMatrix(project: Project, options: MatrixOptions): Promise<Matrix> {
  const decision = await decide(project, options);
  const selection = summarize(decision);
  if (selection.kind === "none") return { selection, count: 0, partition: "", seconds: [] };

  const files = filesToDivide(project, decision, options.args);
  const tests = files.flatMap((file) => file.tests);
  const seconds = sumOf(tests, (test) => test.seconds);
  // With no durations to go by, the suite is taken to need the width that its owner allowed.
  const worth =
    tests.length > 0
      ? Math.min(tests.length, Math.ceil(seconds / (options.shardSeconds ?? SHARD_SECONDS)))
      : files.length;
  const count = Math.max(1, Math.min(options.maxShards, worth));
  const { shards, partition } = planShards(files, count, selection.kind === "all");
  return { selection, count, partition, seconds: shards.map((shard) => shard.seconds) };
}

export function divide(
  project: Project,
  decision: Decision,
  count: number,
  args?: readonly string[],
): ShardPlan {
  return planShards(
    filesToDivide(project, decision, args),
    count,
    decision.selection.kind === "all",
  );
}

function filesToDivide(
  project: Project,
  { selection, recorded = [] }: Decision,
  args?: readonly string[],
): readonly SelectedFile[] {
  if (selection.kind !== "all") return selection.kind === "some" ? selection.files : [];
  const known = new Set(recorded.map(({ path }) => path));
  const unseen = suiteFiles(project, args).filter((path) => !known.has(path));
  return [...recorded, ...unseen.map((path) => ({ path, spared: [], tests: [], reason: "" }))];
}

import type { Project } from "../config/project.ts";
import type { Decision } from "../domain/selection.ts";
import type { PytestRun, RunScope } from "../domain/test-run.ts";
import { installedCopies } from "../pytest/environment.ts";
import { type RecordedRun, recordPytest } from "../pytest/recording/recorder.ts";
import { isNarrowed } from "../select/map/invocation.ts";
import { suiteFiles } from "../select/static/select.ts";
import type { RunState, SelectionPlan } from "./selection-plan.ts";
import { divide } from "./shards.ts";
import type { TestOptions } from "./test.ts";
import { updateMap } from "./update-map.ts";

export type PlanOutcome = {
  /** Undefined if a shard was left with nothing to run. */
  run?: PytestRun;
  /** As it stood in the end. */
  decision: Decision;
  partition?: string;
};

/** A pytest that starts up while the selection is still being made, and waits before it collects. */
export type HeadStart = {
  run(scope: RunScope): Promise<RecordedRun>;
  /** Ends it, if it never got its scope. */
  dismiss(): Promise<void>;
};

export function startAhead(
  project: Project,
  { installation, snapshot }: RunState,
  { args, signal }: TestOptions,
): HeadStart {
  const copies = installation ? installedCopies(installation, snapshot.hashes.keys()) : [];
  let decide: (scope?: RunScope) => void;
  const scope = new Promise<RunScope | undefined>((resolve) => {
    decide = resolve;
  });
  const recorded = recordPytest(project, copies, { args, signal, scope });
  // `run` reports a failure to start. Until then it must not count as unhandled.
  const ended = recorded.catch(() => undefined);
  return {
    run(decided) {
      decide(decided);
      return recorded;
    },
    async dismiss() {
      decide();
      await ended;
    },
  };
}

/** Runs what the plan says under the recorder, and stores what that showed. */
export async function runPlan(
  project: Project,
  first: SelectionPlan,
  options: TestOptions,
  headStart?: HeadStart,
): Promise<PlanOutcome> {
  const { shard, args, within } = options;
  const start = () => startAhead(project, first, options);
  const division = shard && divide(project, first.decision, shard.count, args);
  const partition = division?.partition;
  const scope = shard ? division?.shards[shard.index - 1]?.scope : scopeOf(first, options);
  const isEmpty =
    !scope ||
    first.decision.selection.kind === "none" ||
    (scope.unlisted === "none" && scope.files?.length === 0);

  let plan = first;
  let recorded = isEmpty ? undefined : await (headStart ?? start()).run(scope);
  const unloaded = recorded ? unloadedOf(first, recorded, shard !== undefined) : [];
  if (first.traced && unloaded.length > 0) {
    const wider = { ...first, ...(await first.traced.widen(unloaded)) };
    if (sizeOf(wider.decision) > sizeOf(first.decision)) {
      plan = wider;
      recorded = await start().run(scopeOf(wider, options));
    }
  }

  const outside =
    within && plan.decision.selection.kind === "all"
      ? suiteFiles(project, args).filter((path) => !within(path))
      : [];
  const heldBack = [...plan.heldBack, ...outside];
  updateMap(project, { ...plan, heldBack }, { ...options, recorded, partition });
  return { run: recorded?.run, decision: plan.decision, partition };
}

function scopeOf(
  { decision: { selection }, snapshot }: SelectionPlan,
  { within }: TestOptions,
): RunScope {
  if (selection.kind === "some") return { files: selection.files };
  if (!within) return {};
  return {
    files: [...snapshot.hashes.keys()].filter(within).map((path) => ({ path, spared: [] })),
  };
}

/** Only one importer of each changed module was chosen, on the bet that the module still loads. */
function unloadedOf(
  { traced, invocation, stored }: SelectionPlan,
  { run, recording }: RecordedRun,
  isShard: boolean,
): string[] {
  if (!traced || !recording || run.verdict === "interrupted") return [];
  // A shard or a filter may rightly never come to a module, so there only a failed attempt counts.
  const isPartial = isShard || isNarrowed(invocation, stored);
  return traced.expected.filter(
    (path) => !recording.loaded.has(path) && (!isPartial || recording.lines.has(path)),
  );
}

function sizeOf({ selection }: Decision): number {
  if (selection.kind !== "some") return selection.kind === "all" ? Number.POSITIVE_INFINITY : 0;
  return selection.files.reduce((size, { tests }) => size + 1 + tests.length, 0);
}

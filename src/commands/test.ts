import type { Project } from "../config/project.ts";
import type { PytestRun, Shard, TestReport } from "../domain/test-run.ts";
import { pytestForPeople } from "../pytest/command.ts";
import { digestOf } from "../pytest/digest.ts";
import { optionsToRepeat } from "../pytest/repeat-options.ts";
import { decideAll } from "../select/decisions.ts";
import { shadowOf, summarize } from "../select/summary.ts";
import { decide } from "./affected.ts";
import type { HeadStart } from "./recorded-run.ts";
import { planSelection, type RunState, type SelectionOptions } from "./selection-plan.ts";

export type TestOptions = SelectionOptions & {
  shard?: Shard;
  /** Files or node ids to run in place of a selection. */
  tests?: readonly string[];
  /** Run everything, and report what the selection would have saved and missed. */
  shadow?: boolean;
  signal?: AbortSignal;
};

const NOTHING_RAN: PytestRun = { verdict: "passed", results: [], collectionErrors: [], seconds: 0 };

/** Runs the tests that the change can affect, and keeps the map up to date with what they did. */
export async function runTests(project: Project, options: TestOptions = {}): Promise<TestReport> {
  const { tests = [], args, signal, shard } = options;
  const report = (
    run: PytestRun,
    rest: Pick<TestReport, "selection" | "shard" | "shadow">,
  ): TestReport => {
    const repeated = optionsToRepeat(args ?? [], run, project.root);
    const digest = digestOf(run, pytestForPeople(project), repeated);
    return { version: 1, ...rest, options: repeated, run, digest };
  };
  if (tests.length > 0) {
    const { runPytest } = await import("../pytest/run.ts");
    const selection = summarize(decideAll("request", ["these tests were asked for"]));
    return report(await runPytest(project, { targets: tests, args, signal }), { selection });
  }

  const shadowed = options.shadow ? await decide(project, { ...options, all: false }) : undefined;
  let headStart: HeadStart | undefined;
  const start = async (state: RunState) => {
    headStart = (await import("./recorded-run.ts")).startAhead(project, state, options);
  };
  try {
    const all = options.all || options.shadow;
    // A shard may be left with nothing to run.
    const plan = await planSelection(project, { ...options, all }, shard ? undefined : start);
    if (plan.decision.selection.kind === "none" && !shard)
      return report(NOTHING_RAN, { selection: summarize(plan.decision) });

    const { runPlan } = await import("./recorded-run.ts");
    const outcome = await runPlan(project, plan, options, headStart);
    const { run = NOTHING_RAN, decision, partition = "" } = outcome;
    return report(run, {
      selection: summarize(decision),
      shard: shard && { ...shard, partition },
      shadow: shadowed && shadowOf(shadowed, run),
    });
  } finally {
    await headStart?.dismiss();
  }
}

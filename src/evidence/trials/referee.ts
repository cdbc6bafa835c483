import { type NodeId, testOf } from "../../domain/ids.ts";
import { type Mutant, patchOf, placebo } from "../mutants/mutant.ts";
import { conductOf, isReliable, type Ledger, type Verdict, verdictsOn } from "./ledger.ts";
import type { Result, Server } from "./server.ts";

/** A test has hung once it takes this many times its usual time, plus the slack. */
const HANG_FACTOR = 10;
const SLACK_SECONDS = 0.15;
const UNMUTATED_SLACK_SECONDS = 5;
/** Waiting uses no processor time, and a busy machine makes everything wait. */
const WALL_SLACK_SECONDS = 1;
/** Tests that share one process. A longer list would mostly go unused. */
const BATCH_SIZE = 200;
/** Each of a test's first kills is followed by a control. After that, ever fewer are. */
const KILLS_ALL_CONTROLLED = 4;

const UNRELIABLE = {
  failed: "it is flaky, or fails when it runs alone",
  refused: "it starts a process, uses the network or writes outside the temporary folder",
  other: "it hangs, crashes or is skipped when it runs alone",
};

/** Runs trials and decides what they show. Everything that it learns goes into the ledger. */
export type Referee = {
  /** Runs the rows of one test with no mutant, and notes its lines. */
  baseline(rows: readonly NodeId[]): Promise<void>;
  /** Runs the rows of one test against the mutant, with no other test before them. */
  tryAlone(mutant: Mutant, rows: readonly NodeId[]): Promise<void>;
  /** Runs tests in order until `isEnough`. The rows of one test must be neighbours. */
  search(mutant: Mutant, nodes: readonly NodeId[], isEnough: () => boolean): Promise<void>;
};

export function createReferee(
  server: () => Promise<Server>,
  ledger: Ledger,
  secondsOf: (node: NodeId) => number,
): Referee {
  const stops = new Map<NodeId, number>();
  const controlledUnits = new Set<Mutant["unit"]>();
  /** A test that runs first pays for shared fixtures and late imports. */
  let setupSeconds = 0;

  async function run(nodes: readonly NodeId[], mutant: Mutant | undefined, role?: Role) {
    const slack = role ? UNMUTATED_SLACK_SECONDS : SLACK_SECONDS + 3 * setupSeconds;
    const limitOf = (node: NodeId) => slack + HANG_FACTOR * secondsOf(node);
    const usual = nodes.reduce((sum, node) => sum + secondsOf(node), 0);
    const results = await (await server()).run({
      tests: nodes.map((node) => [node, limitOf(node)] as const),
      wallSeconds: WALL_SLACK_SECONDS + 2 * slack + HANG_FACTOR * usual,
      patch: mutant ? patchOf(mutant) : null,
      trace: role === "baseline",
    });
    const [first] = results;
    if (role === "control" && first && nodes[0]) {
      setupSeconds = Math.max(setupSeconds, first.seconds - secondsOf(nodes[0]));
    }
    return results;
  }

  /** With no fault in place, every row must pass. */
  async function vouch(rows: readonly NodeId[], role: Role, mutant?: Mutant): Promise<boolean> {
    const conduct = conductOf(ledger, testOf(rows[0] ?? ""));
    const results = await run(rows, mutant && placebo(mutant), role);
    const misfit = results.find(({ outcome }) => outcome !== "passed")?.outcome;
    if (misfit === "unapplied") return false;
    if (misfit !== undefined || results.length < rows.length) {
      const cause = misfit === "failed" || misfit === "refused" ? misfit : "other";
      conduct.unreliable ??= { why: UNRELIABLE[cause], lasting: cause === "failed" };
      return false;
    }
    if (role === "baseline" && !conduct.alone?.whole) {
      conduct.alone = { lines: linesOf(results), whole: mutant === undefined };
    }
    return true;
  }

  /** A test that stops under a mutant must pass under its placebo, or it would stop anyway. */
  async function control(node: NodeId, mutant: Mutant, isKill: boolean): Promise<boolean> {
    const count = (stops.get(node) ?? 0) + 1;
    stops.set(node, count);
    const isDue = count <= KILLS_ALL_CONTROLLED || Number.isInteger(Math.log2(count));
    if (isKill && !isDue && controlledUnits.has(mutant.unit)) return true;
    const isNew = conductOf(ledger, testOf(node)).alone === undefined;
    const holds =
      (!isNew || (await vouch([node], "baseline", mutant))) &&
      (await vouch([node], "control", mutant));
    if (holds) controlledUnits.add(mutant.unit);
    return holds;
  }

  /** `node` did not pass. Only a failure with no other test before it is a kill. */
  async function judge(node: NodeId, mutant: Mutant, result?: Result, wasFirst = true) {
    const [alone] =
      result?.outcome === "failed" && !wasFirst ? await run([node], mutant) : [result];
    if (alone?.outcome === "unapplied") return "unapplied";
    const isKill = alone?.outcome === "failed";
    return (await control(node, mutant, isKill)) && isKill ? "killed" : "unclear";
  }

  /** Returns how many of the nodes it is done with. */
  async function runUntilStop(mutant: Mutant, nodes: readonly NodeId[], ifPassed: Verdict) {
    const results = await run(nodes, mutant);
    const passes = results.filter(({ outcome }) => outcome === "passed" || outcome === "skipped");
    const verdicts = verdictsOn(ledger, mutant.id);
    const stopper = nodes[passes.length];
    const stopped = stopper && testOf(stopper);
    for (const test of nodes.slice(0, passes.length).map(testOf)) {
      if (test !== stopped && (ifPassed === "survived" || !verdicts.has(test))) {
        verdicts.set(test, ifPassed);
      }
    }
    if (!stopper || !stopped) return nodes.length;
    const verdict = await judge(stopper, mutant, results[passes.length], passes.length === 0);
    if (verdicts.get(stopped) !== "killed") verdicts.set(stopped, verdict);
    return nodes.findLastIndex((node) => testOf(node) === stopped) + 1;
  }

  return {
    async baseline(rows) {
      if (await vouch(rows, "baseline")) await vouch(rows.slice(0, 1), "control");
    },
    async tryAlone(mutant, rows) {
      await runUntilStop(mutant, rows, "survived");
    },
    async search(mutant, nodes, isEnough) {
      for (let done = 0; done < nodes.length && !isEnough(); ) {
        let end = Math.min(done + BATCH_SIZE, nodes.length);
        while (testOf(nodes[end] ?? "") === testOf(nodes[end - 1] ?? "")) end += 1;
        if (!isReliable(ledger, testOf(nodes[done] ?? ""))) done += 1;
        else done += await runUntilStop(mutant, nodes.slice(done, end), "passed");
      }
    },
  };
}

/** Why a test runs with no fault in place. A baseline is traced, so its time says little. */
type Role = "baseline" | "control";

function linesOf(results: readonly Result[]): Result["lines"] {
  const lines = new Map<string, Set<number>>();
  for (const [path, numbers] of results.flatMap((result) => Object.entries(result.lines))) {
    const known = lines.get(path) ?? new Set();
    for (const line of numbers) known.add(line);
    lines.set(path, known);
  }
  return Object.fromEntries([...lines].map(([path, known]) => [path, [...known]]));
}

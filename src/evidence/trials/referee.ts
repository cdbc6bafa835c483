import { sumOf } from "../../domain/collections.ts";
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
/** A test this quick is cheaper to repeat in its own process than a fork is. */
const QUICK_SECONDS = 0.03;
/** Where that is not done or not conclusive, this many kills of a test are checked, then ever fewer. */
const KILLS_ALL_CHECKED = 4;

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
  const kills = new Map<NodeId, number>();
  const soloRuns = new Map<NodeId, Promise<boolean>>();
  const checkedUnits = new Set<Mutant["unit"]>();
  /** A test that runs first pays for shared fixtures and late imports. */
  let setupSeconds = 0;

  async function run(nodes: readonly NodeId[], mutant: Mutant | undefined, role?: Role) {
    const slack = role ? UNMUTATED_SLACK_SECONDS : SLACK_SECONDS + 3 * setupSeconds;
    const limitOf = (node: NodeId) => slack + HANG_FACTOR * secondsOf(node);
    const usual = sumOf(nodes, secondsOf);
    const isQuick = !role && setupSeconds + secondsOf(nodes[0] ?? "") < QUICK_SECONDS;
    const results = await (await server()).run({
      tests: nodes.map((node) => [node, limitOf(node)] as const),
      wallSeconds: WALL_SLACK_SECONDS + 2 * slack + HANG_FACTOR * usual,
      patch: mutant ? patchOf(mutant) : null,
      placebo: mutant && isQuick ? patchOf(placebo(mutant)) : null,
      trace: role === "baseline" || role === "solo",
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
    if (role !== "control" && !conduct.alone?.whole) {
      conduct.alone = { lines: linesOf(results), whole: role === "baseline" };
    }
    return true;
  }

  function isCheckDue(node: NodeId, { unit }: Mutant): boolean {
    const count = (kills.get(node) ?? 0) + 1;
    kills.set(node, count);
    const isRoutine = count <= KILLS_ALL_CHECKED || Number.isInteger(Math.log2(count));
    return isRoutine || !checkedUnits.has(unit);
  }

  /** A kill is a failure with no other test before it, which repeats, and which the placebo cures. */
  async function judge(node: NodeId, mutant: Mutant, seen: Result[], wasFirst: boolean) {
    const runAlone = async () => (await run([node], mutant)).map(({ outcome }) => outcome);
    const given = seen.map(({ outcome }) => outcome);
    const [alone, again, cured] = given[0] === "failed" && !wasFirst ? await runAlone() : given;
    if (alone === "unapplied") return "unapplied";
    if (!(await passesAlone(node))) return "unclear";
    if (alone === "failed" && again === "failed" && cured === "passed") return "killed";
    if (alone === "failed" && !isCheckDue(node, mutant)) return "killed";

    const repeats = alone === "failed" && (await runAlone())[0] === "failed";
    if (!(await vouch([node], "control", mutant)) || !repeats) return "unclear";
    checkedUnits.add(mutant.unit);
    return "killed";
  }

  /** Asked once for each row, since a row may need what an earlier one left. */
  function passesAlone(node: NodeId): Promise<boolean> {
    const known = soloRuns.get(node) ?? vouch([node], "solo");
    soloRuns.set(node, known);
    return known;
  }

  /** Returns how many of the nodes it is done with. */
  async function runUntilStop(mutant: Mutant, nodes: readonly NodeId[], ifPassed: Verdict) {
    const results = await run(nodes, mutant);
    const stop = results.findIndex(({ outcome }) => outcome !== "passed" && outcome !== "skipped");
    const passes = stop < 0 ? results.length : stop;
    const verdicts = verdictsOn(ledger, mutant.id);
    const stopper = nodes[passes];
    const stopped = stopper && testOf(stopper);
    for (const test of nodes.slice(0, passes).map(testOf)) {
      if (test !== stopped && (ifPassed === "survived" || !verdicts.has(test))) {
        verdicts.set(test, ifPassed);
      }
    }
    if (!stopper || !stopped) return nodes.length;
    const verdict = await judge(stopper, mutant, results.slice(passes), passes === 0);
    if (verdicts.get(stopped) !== "killed") verdicts.set(stopped, verdict);
    return nodes.findLastIndex((node) => testOf(node) === stopped) + 1;
  }

  return {
    async baseline(rows) {
      const [first] = rows;
      if (!first || !(await vouch(rows, "baseline"))) return;
      soloRuns.set(first, Promise.resolve(await vouch([first], "control")));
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

/** Why tests run with no fault in place: to trace all of a test, to trace one row, or as a check. */
type Role = "baseline" | "solo" | "control";

function linesOf(results: readonly Result[]): Result["lines"] {
  const lines = new Map<string, Set<number>>();
  for (const [path, numbers] of results.flatMap((result) => Object.entries(result.lines))) {
    const known = lines.get(path) ?? new Set();
    for (const line of numbers) known.add(line);
    lines.set(path, known);
  }
  return Object.fromEntries([...lines].map(([path, known]) => [path, [...known]]));
}

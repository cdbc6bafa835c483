import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { messageOf } from "../../domain/errors.ts";
import { type NodeId, type ProjectPath, pathOf, testOf } from "../../domain/ids.ts";
import { keepOutputEnd, type ProcessTree } from "../../system/process.ts";
import type { Patch } from "../mutants/mutant.ts";

const REPLY_MARK = "tests-diet:";
const OUTPUT_KEPT = 2000;

/** Starts pytest on these files with the mutants plugin, and with all three streams piped. */
type Launch = (files: readonly ProjectPath[]) => ProcessTree;

/** See `Trial` in trial.py. */
type Trial = {
  tests: (readonly [NodeId, cpuSeconds: number])[];
  wallSeconds: number;
  patch: Patch | null;
  placebo: Patch | null;
  trace: boolean;
};

export type Result = {
  /** "refused": it tried to leave its folder. "unapplied": the mutant could not be put in place. */
  outcome: "passed" | "skipped" | "failed" | "starved" | "refused" | "unapplied";
  seconds: number;
  lines: Record<ProjectPath, number[]>;
};

/** Trials can run no more. The message says why, as a clause. */
export class TrialsEnded extends Error {}

export type Server = {
  /** Without the tests that have a deselected row, since no trial can speak for those. */
  collected: ReadonlySet<NodeId>;
  files: ReadonlySet<ProjectPath>;
  /** Results stop with the first test that does not pass. One that hung or crashed has none. */
  run(trial: Trial): Promise<Result[]>;
};

type Hello = { tests: NodeId[]; deselected: NodeId[]; forks: boolean };
type Reply = Hello | { id: number; results: Result[] };
type Connection = Server & { forks: boolean };

/** Every process that it starts is stopped when `signal` aborts; `stopped` then waits for that. */
export function createLauncher(launch: Launch, signal: AbortSignal) {
  const running = new Set<ProcessTree>();
  const stopAll = () => Promise.allSettled([...running].map((tree) => tree.stop(0)));
  signal.addEventListener("abort", stopAll);
  let lastId = 0;

  async function connect(files: readonly ProjectPath[]): Promise<Connection> {
    const outOfTime = () => new TrialsEnded("the time for mutants ran out");
    if (signal.aborted) throw outOfTime();
    const tree = launch(files);
    running.add(tree);
    const output = keepOutputEnd(tree.child, OUTPUT_KEPT);
    const lines = createInterface({ input: tree.child.stdout as Readable });
    // A process that has ended is noticed through `exited`.
    tree.child.stdin?.on("error", () => undefined);
    const waiting = new Map<number, (results: Result[] | undefined) => void>();
    lines.on("line", (line) => {
      if (!line.startsWith(REPLY_MARK)) return;
      const reply: Reply = JSON.parse(line.slice(REPLY_MARK.length));
      if ("id" in reply) waiting.get(reply.id)?.(reply.results);
      else lines.emit("hello", reply);
    });
    const ended = tree.exited.then(() => lastLineOf(output()), messageOf);
    ended.then(() => {
      running.delete(tree);
      for (const resolve of waiting.values()) resolve(undefined);
    });
    const failure = async () => {
      const cause = await ended;
      return signal.aborted ? outOfTime() : new TrialsEnded(`pytest stopped (${cause})`);
    };

    const [hello]: Hello[] = await Promise.race([once(lines, "hello"), ended.then(() => [])]);
    if (!hello) throw await failure();
    const partial = new Set(hello.deselected.map(testOf));
    return {
      collected: new Set(hello.tests.filter((row) => !partial.has(testOf(row)))),
      files: new Set(files),
      forks: hello.forks,
      async run(trial) {
        if (!running.has(tree)) throw await failure();
        const id = ++lastId;
        const results = await new Promise<Result[] | undefined>((resolve) => {
          waiting.set(id, resolve);
          tree.child.stdin?.write(`${JSON.stringify({ id, ...trial })}\n`);
        });
        waiting.delete(id);
        if (results === undefined && (hello.forks || signal.aborted)) throw await failure();
        return results ?? [];
      },
    };
  }

  async function start(files: readonly ProjectPath[]): Promise<Server> {
    const first = await connect(files);
    if (first.forks) return first;
    // Where there is no fork, a process serves one trial and ends.
    const unused = [first];
    return {
      ...first,
      async run(trial) {
        const needed = new Set(trial.tests.map(([node]) => pathOf(node)));
        return (unused.pop() ?? (await connect([...needed]))).run(trial);
      },
    };
  }

  return { start, stopped: stopAll };
}

function lastLineOf(output: string): string {
  const lines = output.split("\n").filter((line) => line.trim() && !line.startsWith(REPLY_MARK));
  return (lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1) ?? "no output").trim();
}

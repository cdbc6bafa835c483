import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";

export type Exit = { code: number | null; signal: NodeJS.Signals | null };

/** A process and everything that it starts. None of them outlives it, or us. */
export type ProcessTree = {
  child: ChildProcess;
  /** Settles once the process has ended and its output is read. Rejects if it cannot start. */
  exited: Promise<Exit>;
  /** Interrupts it as Ctrl-C would, so that it can clean up, and kills it after `graceMs`. */
  stop(graceMs?: number): Promise<void>;
};

const WINDOWS = process.platform === "win32";
const GRACE_MS = 5000;
const DRAIN_MS = 500;

export function startProcess(argv: readonly string[], options: SpawnOptions): ProcessTree {
  const [command = "", ...args] = argv;
  const child = spawn(command, args, { ...options, detached: !WINDOWS, windowsHide: true });
  const { pid } = child;
  const guard = pid !== undefined && !WINDOWS ? guardGroup(pid) : undefined;
  const closed = new Promise((resolve) => child.once("close", resolve));

  const exited = once(child, "exit").then(async ([code, signal]) => {
    if (pid !== undefined && !WINDOWS) signalGroup(pid, "SIGKILL");
    guard?.kill("SIGKILL");
    // A daemon that left the group may hold the pipes open for good.
    await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
    return { code, signal };
  });

  async function stop(graceMs = GRACE_MS): Promise<void> {
    if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    if (WINDOWS) {
      spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"], { windowsHide: true });
    } else {
      const groups = groupsBelow(pid);
      signalGroup(pid, "SIGINT");
      await Promise.race([exited, delay(graceMs, undefined, { ref: false })]);
      for (const group of groups) signalGroup(group, "SIGKILL");
    }
    await exited;
  }

  return { child, exited, stop };
}

/** However we die, SIGKILL included, this shell's input closes and it kills the group. */
function guardGroup(group: number): ChildProcess {
  const script = `read line; kill -s KILL -- -${group}`;
  return spawn("/bin/sh", ["-c", script], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
}

/** The process's own group, and those that its descendants have started. */
function groupsBelow(root: number): Set<number> {
  // POSIX lets `ps` take all that follows a `=` for the heading, so each column has its own `-o`.
  const columns = ["-o", "pid=", "-o", "ppid=", "-o", "pgid="];
  const table = spawnSync("ps", ["-A", ...columns], { encoding: "utf8" }).stdout;
  const rows = (table ?? "").split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  const groups = new Set([root]);
  for (const member of family) {
    for (const [pid, parent, group] of rows) {
      if (parent !== member || !pid || !group) continue;
      family.add(pid);
      groups.add(group);
    }
  }
  return groups;
}

function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // Every member has already ended.
  }
}

/** Collects a process's output, and gives at most its last `bytes`. */
export function keepOutputEnd(child: ChildProcess, bytes: number): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  const keep = (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size < 2 * bytes) return;
    chunks.splice(0, chunks.length, Buffer.concat(chunks).subarray(-bytes));
    size = bytes;
  };
  child.stdout?.on("data", keep);
  child.stderr?.on("data", keep);
  return () => Buffer.concat(chunks).subarray(-bytes).toString();
}

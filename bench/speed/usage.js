import { readFileSync } from "node:fs";

const TICKS_PER_SECOND = 100;

/** A process's CPU seconds, with those of its finished children, and its own peak memory. */
export function usageOf(pid) {
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  const [user, system, childUser, childSystem] = read("stat")
    .replace(/.*\) /, "")
    .split(" ")
    .slice(11, 15)
    .map((ticks) => ticks / TICKS_PER_SECOND);
  return {
    cpu: user + system + childUser + childSystem,
    // Node's own `maxRSS` starts at the size of the process that launched it.
    megabytes: /^VmHWM:\s*(\d+)/m.exec(read("status"))[1] / 1024,
  };
}

/** Adds to what `work` gives the wall time that it took, and the CPU time that `pid` spent on it. */
export async function timed(pid, work) {
  const [start, before] = [performance.now(), usageOf(pid)];
  const outcome = await work();
  const wall = (performance.now() - start) / 1000;
  return { wall, cpu: usageOf(pid).cpu - before.cpu, ...outcome };
}

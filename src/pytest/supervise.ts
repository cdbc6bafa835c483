import { type Exit, keepOutputEnd, startProcess } from "../system/process.ts";
import type { PytestCommand } from "./command.ts";
import { type Observed, progressOf, readEvents } from "./events.ts";

export type Ending = Exit & {
  observed: Observed;
  /** The end of what pytest printed. */
  output: string;
  interrupted: boolean;
  /** Set if it was stopped after this many seconds without progress. */
  hungSeconds?: number;
};

const OUTPUT_BYTES = 1024 * 1024;

/** Runs pytest, whose plugin logs to `folder`, until it ends, is interrupted or hangs. */
export async function supervise(
  { argv, cwd, env }: PytestCommand,
  folder: string,
  hangSeconds: number,
  signal?: AbortSignal,
): Promise<Ending> {
  const tree = startProcess(argv, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const output = keepOutputEnd(tree.child, OUTPUT_BYTES);
  let stopping: Promise<void> | undefined;
  const stop = () => {
    stopping ??= tree.stop();
  };

  let atHang: Observed | undefined;
  let progress = 0;
  // Counting ticks, not reading the clock, keeps a laptop's sleep from looking like a hang.
  let quietSeconds = 0;
  const watch = setInterval(() => {
    const before = progress;
    progress = progressOf(folder);
    quietSeconds = progress === before ? quietSeconds + 1 : 0;
    if (quietSeconds < hangSeconds || stopping) return;
    atHang = readEvents(folder);
    stop();
  }, 1000);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();

  try {
    const exit = await tree.exited;
    await stopping;
    const atEnd = readEvents(folder);
    return {
      ...exit,
      observed: atHang ? withPlaces(atHang, atEnd) : atEnd,
      output: output(),
      interrupted: signal?.aborted ?? false,
      hungSeconds: atHang && hangSeconds,
    };
  } finally {
    clearInterval(watch);
    signal?.removeEventListener("abort", stop);
  }
}

/** A hung test may swallow the interrupt and pass, so the end counts only for where it stood. */
function withPlaces(atHang: Observed, atEnd: Observed): Observed {
  const unfinished = atHang.unfinished.map(
    (hung) => atEnd.unfinished.find(({ id }) => id === hung.id) ?? hung,
  );
  return { ...atHang, unfinished };
}

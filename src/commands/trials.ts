import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { createLauncher, type Server, TrialsEnded } from "../evidence/trials/server.ts";
import { pytestCommand } from "../pytest/command.ts";
import { startProcess } from "../system/process.ts";
import { inScratchFolder } from "../system/scratch.ts";

/** One more than the cores, so that none idles while a reply is on its way. */
export const LANES = Math.min(availableParallelism() + 1, 16);

const LONGEST_TIMER_MS = 2 ** 31 - 1;

type TrialOptions = {
  /** Asked for only if pytest has to start. */
  files(): readonly ProjectPath[];
  seconds: number;
  signal?: AbortSignal;
};

/**
 * Lends `work` a pytest that runs trials, started when it is first asked for. However `work` ends,
 * no process and no file is left. Gives the reason if the trials ended before `work` did.
 */
export async function withTrials(
  project: Project,
  { files, seconds, signal }: TrialOptions,
  work: (server: () => Promise<Server>) => Promise<void>,
): Promise<string | undefined> {
  signal?.throwIfAborted();
  return inScratchFolder("td-", async (scratch) => {
    const ending = new AbortController();
    const end = () => ending.abort();
    const timer = setTimeout(end, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    signal?.addEventListener("abort", end);
    const launcher = createLauncher((paths) => startPytest(project, scratch, paths), ending.signal);
    let server: Promise<Server> | undefined;
    try {
      await work(() => {
        server ??= launcher.start(files());
        return server;
      });
      return undefined;
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof TrialsEnded) return error.message;
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      end();
      await launcher.stopped();
    }
  });
}

function startPytest(project: Project, scratch: string, files: readonly ProjectPath[]) {
  const { argv, cwd, env } = pytestCommand(project, {
    plugins: ["tests_diet_mutants"],
    env: {
      TESTS_DIET_SCRATCH: scratch,
      TMPDIR: scratch,
      // `apply` may write two versions of a file in one second, which bytecode cannot tell apart.
      PYTHONDONTWRITEBYTECODE: "1",
      // With a random seed, a mutant that depends on a set's order would be killed by chance.
      PYTHONHASHSEED: process.env.PYTHONHASHSEED ?? "0",
    },
  });
  const quiet = ["-qq", "--capture=no", "--assert=plain", "--tb=no"];
  const elsewhere = ["-o", `cache_dir=${join(scratch, "cache")}`, "-o", "log_file="];
  const paths = files.map((path) => `./${path}`);
  return startProcess([...argv, ...quiet, ...elsewhere, ...paths], { cwd, env });
}

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Project } from "../config/project.ts";
import { messageOf } from "../domain/errors.ts";
import { type NodeId, pathOf } from "../domain/ids.ts";
import type { PytestRun, RunScope } from "../domain/test-run.ts";
import { keepOutputEnd, startProcess } from "../system/process.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import { type Addons, type PytestCommand, pytestCommand } from "./command.ts";
import { progressOf, readEvents } from "./events.ts";
import { type Ending, judgeRun } from "./verdict.ts";

export type RunOptions = RunScope & {
  /** Files or tests, read as pytest reads its own arguments: one that does not exist is an error. */
  targets?: readonly NodeId[];
  args?: readonly string[];
  addons?: Addons;
  signal?: AbortSignal;
};

const OUTPUT_BYTES = 1024 * 1024;
const HANG_SECONDS = 600;

/** With neither `files` nor `targets`, runs the whole suite. A missing pytest is `incomplete`. */
export async function runPytest(project: Project, options: RunOptions = {}): Promise<PytestRun> {
  const start = performance.now();
  const folder = mkdtempSync(join(tmpdir(), "tests-diet-run-"));
  try {
    const run = await runIn(folder, project, options);
    return { ...run, seconds: (performance.now() - start) / 1000 };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function runIn(
  folder: string,
  project: Project,
  options: RunOptions,
): Promise<Omit<PytestRun, "seconds">> {
  const command = pytestCommand(project, { ...options.addons, plugins: [] });
  const [program] = command.argv;
  const planPath = join(folder, "plan.json");
  const ownArgs = [
    ...[...(options.addons?.plugins ?? []), "tests_diet_run"].flatMap((name) => ["-p", name]),
    `--tests-diet-plan=${planPath}`,
    // One broken file must not hide the failures in the others.
    "--continue-on-collection-errors",
    "--tb=short",
  ];
  writeFileSync(planPath, JSON.stringify({ ...planOf(project, options), ownArgs }));
  command.argv.push(...ownArgs, ...(options.args ?? []));

  let ending: Omit<Ending, "mayBeEmpty">;
  try {
    ending = await supervise(command, folder, HANG_SECONDS, options.signal);
  } catch (error) {
    const remedy = project.settings.runner
      ? 'Install it, or correct the "runner" setting.'
      : 'Install Python, or name the interpreter with --python or the "python" setting.';
    return cannotStart(`Could not start ${program} (${messageOf(error)}). ${remedy}`);
  }
  if (/^.*: No module named pytest\s*$/.test(ending.output)) {
    return cannotStart(
      `pytest is not installed for ${program}. Install it there, or name another interpreter with --python or the "python" setting.`,
    );
  }
  writeAtomically(statePath(project.stateDir, "pytest.log"), ending.output);
  return judgeRun(readEvents(folder), { ...ending, mayBeEmpty: options.files !== undefined });
}

function cannotStart(problem: string): Omit<PytestRun, "seconds"> {
  return { verdict: "incomplete", results: [], collectionErrors: [], problem };
}

function planOf({ root }: Project, { files, unlisted = "foreign", targets = [] }: RunOptions) {
  return {
    root,
    files: files?.map(({ path, spared, only }) => ({ path, spared, only })) ?? null,
    unlisted,
    // Absolute, so that none can be taken for an option.
    targets: targets.map((id) => resolve(root, pathOf(id)) + id.slice(pathOf(id).length)),
  };
}

/** Runs the command to its end, unless it is interrupted or stops making progress. */
async function supervise(
  { argv, cwd, env }: PytestCommand,
  folder: string,
  hangSeconds: number,
  signal?: AbortSignal,
): Promise<Omit<Ending, "mayBeEmpty">> {
  const tree = startProcess(argv, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const output = keepOutputEnd(tree.child, OUTPUT_BYTES);
  let stopping: Promise<void> | undefined;
  const stop = () => {
    stopping ??= tree.stop();
  };

  let hungSeconds: number | undefined;
  let progress = 0;
  // Counting ticks, not reading the clock, keeps a laptop's sleep from looking like a hang.
  let quietSeconds = 0;
  const watch = setInterval(() => {
    const before = progress;
    progress = progressOf(folder);
    quietSeconds = progress === before ? quietSeconds + 1 : 0;
    if (quietSeconds < hangSeconds) return;
    hungSeconds = hangSeconds;
    stop();
  }, 1000);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();

  try {
    const exit = await tree.exited;
    await stopping;
    return { ...exit, output: output(), hungSeconds, interrupted: signal?.aborted ?? false };
  } finally {
    clearInterval(watch);
    signal?.removeEventListener("abort", stop);
  }
}

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Project } from "../config/project.ts";
import { messageOf } from "../domain/errors.ts";
import { type NodeId, pathOf } from "../domain/ids.ts";
import type { PytestRun, RunScope } from "../domain/test-run.ts";
import { inScratchFolder } from "../system/scratch.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import { type Addons, pytestCommand } from "./command.ts";
import { type Ending, supervise } from "./supervise.ts";
import { judgeRun } from "./verdict.ts";

export type RunOptions = RunScope & {
  /** Files or tests, read as pytest reads its own arguments: one that does not exist is an error. */
  targets?: readonly NodeId[];
  args?: readonly string[];
  addons?: Addons;
  signal?: AbortSignal;
};

const NO_PYTEST = /^(.*): No module named pytest\s*$/;
const OTHER_PYTHON = 'name another interpreter with --python or the "python" setting';

/** With neither `files` nor `targets`, runs the whole suite. A missing pytest is `incomplete`. */
export async function runPytest(project: Project, options: RunOptions = {}): Promise<PytestRun> {
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const cannotRun = (problem: string): PytestRun => ({
    verdict: "incomplete",
    results: [],
    collectionErrors: [],
    seconds: elapsed(),
    problem,
  });

  let ending: Ending;
  try {
    ending = await launch(project, options);
  } catch (error) {
    return cannotRun(explainFailedStart(project, error));
  }
  const python = NO_PYTEST.exec(ending.output)?.[1];
  if (python)
    return cannotRun(`pytest is not installed for ${python}. Install it, or ${OTHER_PYTHON}.`);
  keepLog(project, ending.output);
  return { ...judgeRun(ending, options.files !== undefined), seconds: elapsed() };
}

function launch(project: Project, options: RunOptions): Promise<Ending> {
  return inScratchFolder("tests-diet-run-", (folder) => {
    const planPath = join(folder, "plan.json");
    const plugins = [...(options.addons?.plugins ?? []), "tests_diet_run"];
    const ownArgs = [
      ...plugins.flatMap((name) => ["-p", name]),
      `--tests-diet-plan=${planPath}`,
      // One broken file must not hide the failures in the others.
      "--continue-on-collection-errors",
      "--tb=short",
    ];
    writeFileSync(planPath, JSON.stringify({ ...planOf(project, options), ownArgs }));
    const command = pytestCommand(project, { ...options.addons, plugins: [] });
    command.argv.push(...ownArgs, ...(options.args ?? []));
    return supervise(command, folder, project.settings.hangSeconds, options.signal);
  });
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

function explainFailedStart({ settings }: Project, error: unknown): string {
  // For a batch file on Windows, the error names no path.
  const {
    syscall,
    path = settings.runner?.[0] ?? settings.python,
    code,
  } = error as NodeJS.ErrnoException;
  if (!syscall?.startsWith("spawn"))
    return `Could not run pytest: ${messageOf(error).replace(/\.$/, "")}.`;
  const remedy = settings.runner
    ? 'Install it, or correct the "runner" setting.'
    : `Install Python, or ${OTHER_PYTHON}.`;
  return `Could not start ${path} (${code === "ENOENT" ? "not found" : code}). ${remedy}`;
}

function keepLog({ stateDir }: Project, output: string): void {
  try {
    writeAtomically(statePath(stateDir, "pytest.log"), output);
  } catch {
    // A full disk or a read-only checkout must not cost the verdict.
  }
}

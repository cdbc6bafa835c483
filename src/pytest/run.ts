import { rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Project } from "../config/project.ts";
import { messageOf } from "../domain/errors.ts";
import { type NodeId, pathOf } from "../domain/ids.ts";
import type { PytestRun, RunScope } from "../domain/test-run.ts";
import { inScratchFolder } from "../system/scratch.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import { type Addons, pytestCommand } from "./command.ts";
import { type Ending, supervise } from "./supervise.ts";
import { judgeRun } from "./verdict.ts";

export type RunOptions = {
  /** pytest starts up meanwhile, and waits for it. If it comes to nothing, pytest just ends. */
  scope?: RunScope | Promise<RunScope | undefined>;
  /** Files or tests, read as pytest reads its own arguments: one that does not exist is an error. */
  targets?: readonly NodeId[];
  args?: readonly string[];
  addons?: Addons;
  signal?: AbortSignal;
};

const WHOLE_SUITE: RunScope = {};
const NO_PYTEST = /^(.*): No module named pytest\s*$/;
const OTHER_PYTHON = 'name another interpreter with --python or the "python" setting';

/** With neither a scope's `files` nor `targets`, runs the whole suite. A missing pytest is `incomplete`. */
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
  const scope = await (options.scope ?? WHOLE_SUITE);
  if (!scope) return cannotRun("pytest was not needed after all.");
  const python = NO_PYTEST.exec(ending.output)?.[1];
  if (python)
    return cannotRun(`pytest is not installed for ${python}. Install it, or ${OTHER_PYTHON}.`);
  keepLog(project, ending.output);
  return { ...judgeRun(ending, scope.files !== undefined), seconds: elapsed() };
}

function launch(project: Project, options: RunOptions): Promise<Ending> {
  return inScratchFolder("tests-diet-run-", async (folder) => {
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
    const [ending] = await Promise.all([
      supervise(command, folder, project.settings.hangSeconds, options.signal),
      handOver(options.scope ?? WHOLE_SUITE, planPath),
    ]);
    return ending;
  });
}

/** The plugin waits for as long as the plan is there and the scope is not. */
async function handOver(pending: RunOptions["scope"], planPath: string): Promise<void> {
  const scope = await pending;
  if (!scope) return rmSync(planPath, { force: true });
  const { files, unlisted = "foreign" } = scope;
  const rules = files?.map(({ path, spared, only }) => ({ path, spared, only })) ?? null;
  writeAtomically(
    join(dirname(planPath), "scope.json"),
    JSON.stringify({ files: rules, unlisted }),
  );
}

function planOf({ root }: Project, { targets = [] }: RunOptions) {
  return {
    root,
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

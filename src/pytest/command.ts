import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import type { Project } from "../config/project.ts";
import { assetPath } from "../system/assets.ts";

/** Our own Python code that a run loads. Everything in the bundle's `python/` is importable. */
export type Addons = {
  /** More folders for `PYTHONPATH`, ahead of the user's. */
  pythonPath?: readonly string[];
  /** Modules to load with `-p`. */
  plugins?: readonly string[];
  env?: NodeJS.ProcessEnv;
};

export type PytestCommand = { argv: string[]; cwd: string; env: NodeJS.ProcessEnv };

const WINDOWS = process.platform === "win32";
const VENV_PYTHON = WINDOWS ? "Scripts/python.exe" : "bin/python";

/** The Action's inputs, the runner's tokens, and the files through which a step commands the runner. */
const WITHHELD = /^(INPUT_|ACTIONS_|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/i;
const SECRET_INPUT = /^INPUT_.*(TOKEN|KEY)$/i;

/** How to start pytest in this project. Append pytest's arguments to `argv`. */
export function pytestCommand(project: Project, addons: Addons = {}): PytestCommand {
  const launcher = project.settings.runner ?? [findPython(project), "-m", "pytest"];
  const pythonPath = [...(addons.pythonPath ?? []), assetPath("python"), process.env.PYTHONPATH];
  return {
    argv: [...launcher, ...(addons.plugins ?? []).flatMap((plugin) => ["-p", plugin])],
    cwd: project.root,
    env: {
      ...withoutSecrets(process.env),
      ...activationOf(launcher[0] ?? ""),
      ...addons.env,
      PYTHONPATH: pythonPath.filter(Boolean).join(delimiter),
    },
  };
}

/** The command as a person would type it in the project's root. */
export function pytestForPeople({ settings }: Project): string[] {
  return settings.runner ?? [settings.python ?? "python", "-m", "pytest"];
}

/** A path, or a bare name for `PATH` to find. It need not exist. */
export function findPython({ root, gitRoot, settings }: Project): string {
  const { python } = settings;
  if (python) return basename(python) === python ? python : resolve(root, python);

  const environments = [process.env.VIRTUAL_ENV ?? ""].filter(Boolean);
  // The members of a workspace share the environment at its top.
  for (let folder = root; folder.length > gitRoot.length; folder = dirname(folder))
    environments.push(join(folder, ".venv"));
  environments.push(join(gitRoot, ".venv"));

  const names = WINDOWS ? ["python.exe"] : ["python3", "python"];
  const candidates = [
    ...environments.map((folder) => join(folder, VENV_PYTHON)),
    ...(process.env.PATH ?? "")
      .split(delimiter)
      .flatMap((folder) => names.map((name) => resolve(folder, name))),
  ];
  return candidates.find((path) => existsSync(path)) ?? "python";
}

/** Tests that start `python` or a console script expect their own environment's. */
function activationOf(program: string): NodeJS.ProcessEnv {
  const environment = dirname(dirname(program));
  if (environment === "." || !existsSync(join(environment, "pyvenv.cfg"))) return {};
  const { PATH = "" } = process.env;
  if (PATH.startsWith(`${dirname(program)}${delimiter}`)) return {};
  return { VIRTUAL_ENV: environment, PATH: `${dirname(program)}${delimiter}${PATH}` };
}

function withoutSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const entries = Object.entries(env);
  const secrets = entries.flatMap(([name, value]) =>
    value && SECRET_INPUT.test(name) ? value : [],
  );
  return Object.fromEntries(
    entries.filter(([name, value = ""]) => !WITHHELD.test(name) && !secrets.includes(value)),
  );
}

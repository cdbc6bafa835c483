import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parse as parseToml } from "smol-toml";
import { CONFIG_FILE, type Project } from "../config/project.ts";
import { UserError } from "../domain/errors.ts";
import {
  commandWorkflow,
  pullRequestWorkflow,
  scheduleWorkflow,
  type WorkflowFacts,
} from "../github/workflows.ts";
import { askGit } from "../system/git.ts";
import { writeAtomically } from "../system/storage.ts";
import { installedFrom, PLACEHOLDER } from "./installed-from.ts";

export type InitOptions = { action?: string; schedule?: boolean; force?: boolean };
type InitResult = Pick<WorkflowFacts, "action" | "installer"> & {
  /** From the repository's root. */
  written: string[];
  existing: string[];
};

type Pyproject = {
  project?: { "optional-dependencies"?: object };
  "build-system"?: object;
  "dependency-groups"?: object;
  tool?: { poetry?: object; uv?: object };
};

const ACTION_REFERENCE = /^([\w.-]+\/[\w.-]+)(\/[\w./-]+)?@([\w./-]+)$/;
const TEST_GROUPS = ["test", "tests", "testing", "dev"];
const REQUIREMENTS = [
  "requirements.txt",
  ...TEST_GROUPS.flatMap((group) => [
    `requirements-${group}.txt`,
    `requirements_${group}.txt`,
    `${group}-requirements.txt`,
    `requirements/${group}.txt`,
  ]),
];

export function initProject(project: Project, options: InitOptions): InitResult {
  const action = options.action ?? installedFrom() ?? PLACEHOLDER;
  const [, repository, folder = "", ref] = ACTION_REFERENCE.exec(action) ?? [];
  if (!repository) {
    throw new UserError(`--action is "${action}". Give it as OWNER/REPOSITORY@REF.`);
  }
  const { gitRoot, prefix } = project;
  const facts: WorkflowFacts = {
    action,
    prefix,
    defaultBranch: defaultBranchOf(gitRoot),
    pythonVersionFile: [`${prefix}.python-version`, ".python-version"].find((path) =>
      existsSync(join(gitRoot, path)),
    ),
    ...installationOf(project),
  };

  const stem = `.github/workflows/tests-diet${prefix && `-${prefix.slice(0, -1).replace(/\W+/g, "-")}`}`;
  const schema = `https://raw.githubusercontent.com/${repository}/${ref}${folder}/schema.json`;
  const config = action === PLACEHOLDER ? {} : { $schema: schema };
  const workflows = {
    [`${stem}.yml`]: pullRequestWorkflow(facts),
    ".github/workflows/tests-diet-commands.yml": commandWorkflow(facts),
    ...(options.schedule && { [`${stem}-audit.yml`]: scheduleWorkflow(facts) }),
  };
  const starter = `${JSON.stringify({ ...config, alwaysRun: [], keep: [] }, undefined, 2)}\n`;

  const result: InitResult = { action, installer: facts.installer, written: [], existing: [] };
  for (const [path, text] of Object.entries({ ...workflows, [prefix + CONFIG_FILE]: starter })) {
    // A starter config has nothing to offer in place of someone's settings, even when forced.
    const stays = existsSync(join(gitRoot, path)) && !(options.force && path in workflows);
    if (!stays) writeAtomically(join(gitRoot, path), text);
    result[stays ? "existing" : "written"].push(path);
  }
  return result;
}

function installationOf({ root, gitRoot }: Project): Pick<WorkflowFacts, "installer" | "install"> {
  const has = (name: string) => existsSync(join(root, name));
  const pyproject = readPyproject(join(root, "pyproject.toml"), gitRoot);
  const testGroup = (groups = {}) => TEST_GROUPS.find((name) => name in groups);
  const extra = testGroup(pyproject.project?.["optional-dependencies"]);
  const group = testGroup(pyproject["dependency-groups"]);

  if (has("poetry.lock") || (pyproject.tool?.poetry && !has("uv.lock"))) {
    return { installer: "poetry", install: `poetry install${extra ? ` --extras ${extra}` : ""}` };
  }
  if (has("uv.lock") || existsSync(join(gitRoot, "uv.lock")) || pyproject.tool?.uv) {
    const flags = [extra && `--extra ${extra}`, group && `--group ${group}`];
    return { installer: "uv", install: ["uv sync", ...flags].filter(Boolean).join(" ") };
  }
  const isPackage = has("setup.py") || pyproject.project || pyproject["build-system"];
  const parts = [
    // pip has read dependency groups since 25.1.
    group && "python -m pip install --upgrade pip &&",
    "python -m pip install",
    isPackage && (extra ? `-e '.[${extra}]'` : "-e ."),
    group && `--group ${group}`,
    ...REQUIREMENTS.filter(has).map((name) => `-r ${name}`),
    "pytest",
  ];
  return { installer: "pip", install: parts.filter(Boolean).join(" ") };
}

function readPyproject(path: string, gitRoot: string): Pyproject {
  if (!existsSync(path)) return {};
  try {
    return parseToml(readFileSync(path, "utf8").trim());
  } catch (cause) {
    throw new UserError(`${relative(gitRoot, path)} is not valid TOML. Mend it first.`, { cause });
  }
}

function defaultBranchOf(gitRoot: string): string {
  const remote = askGit(gitRoot, ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
  const usual = ["main", "master"].find((name) =>
    askGit(gitRoot, ["rev-parse", "--verify", `refs/heads/${name}`]),
  );
  const current = () => askGit(gitRoot, ["branch", "--show-current"]) || "main";
  return remote?.replace("origin/", "") ?? usual ?? current();
}

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { UserError } from "../domain/errors.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { LIMITS } from "../domain/limits.ts";
import { askGit, runGit } from "../system/git.ts";
import { pathFrom } from "../system/paths.ts";
import { decodeSaved } from "../system/text.ts";
import { DEFAULTS } from "./defaults.ts";
import { PYTEST_CONFIG_FILES } from "./pytest-section.ts";
import type { SettingOverrides, Settings } from "./schema.ts";
import { SettingsError } from "./settings-error.ts";
import type { SettingsLayer } from "./validate.ts";

export const CONFIG_FILE = "tests-diet.config.json";
const SETTINGS_FILES = [".pi/targeted-tests.json", CONFIG_FILE];
const ROOT_MARKERS = [...SETTINGS_FILES, ...PYTEST_CONFIG_FILES, "setup.py"];
const OUR_FILES = ["tests-diet.json", "map.bin"];

export type Project = {
  /** Absolute, with links resolved. pytest starts here, and every `ProjectPath` counts from here. */
  root: string;
  gitRoot: string;
  /** `root` as the repository names it: empty, or a path that ends in `/`. */
  prefix: string;
  /** Absolute. Write to it through `statePath`. */
  stateDir: string;
  settings: Settings;
  /** Reads a settings or instructions file from the place that is trusted to supply them. */
  readTrusted(path: ProjectPath): string | undefined;
};

type ProjectOptions = {
  /** Without `root`, the project is the nearest one at or above this folder. */
  cwd: string;
  root?: string;
  /** From flags or Action inputs. Undefined values are ignored. */
  overrides?: SettingOverrides;
  /** Replaces the working tree as the source of settings. */
  readTrusted?: Project["readTrusted"];
};

export async function openProject(options: ProjectOptions): Promise<Project> {
  const given = resolve(options.cwd, options.root ?? ".");
  if (!existsSync(given) || !statSync(given).isDirectory())
    throw new UserError(`The folder ${given} does not exist. Check the root that you gave.`);
  const start = realpathSync.native(given);
  const gitRoot = findGitRoot(start);
  const root = options.root === undefined ? nearestProject(start, gitRoot) : start;
  const readTrusted = options.readTrusted ?? ((path) => readIfPresent(resolve(root, path)));
  const settings = await loadSettings(readTrusted, options.overrides ?? {});
  const prefix = root === gitRoot ? "" : `${pathFrom(gitRoot, root)}/`;
  return {
    root,
    gitRoot,
    prefix,
    stateDir: stateDirOf(root, settings.outDir),
    settings,
    readTrusted,
  };
}

function findGitRoot(folder: string): string {
  // The message is read below, so it must not be translated.
  const env = { LC_ALL: "C" };
  const { ok, stdout, stderr } = runGit(folder, ["rev-parse", "--show-toplevel"], { env });
  if (ok) return realpathSync.native(stdout.toString().trim());
  if (!stderr.includes("not a git repository"))
    throw new UserError(`git cannot open ${folder}: ${stderr}`);
  throw new UserError(
    `${folder} is not in a git repository. Run tests-diet inside one, or run \`git init\` first.`,
  );
}

function nearestProject(start: string, gitRoot: string): string {
  for (let folder = start; folder.length > gitRoot.length; folder = dirname(folder)) {
    if (ROOT_MARKERS.some((name) => existsSync(join(folder, name)))) return folder;
  }
  return gitRoot;
}

/** The folder gets a .gitignore of `*`, which must never hide the project's own files. */
function stateDirOf(root: string, outDir: string): string {
  const stateDir = resolve(root, outDir);
  const holdsRoot = `${root}${sep}`.startsWith(join(stateDir, sep));
  if (holdsRoot || (outDir !== DEFAULTS.outDir && holdsTrackedFiles(stateDir))) {
    throw new SettingsError(
      `"outDir" is ${outDir}, which holds the project's own files. Name a folder of its own, such as ${DEFAULTS.outDir}.`,
    );
  }
  return stateDir;
}

/** A team may have committed its reports and its map, and those do not count. */
function holdsTrackedFiles(folder: string): boolean {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return false;
  if (OUR_FILES.some((name) => existsSync(join(folder, name)))) return false;
  return Boolean(askGit(folder, ["ls-files", "--", ":!.*"]));
}

function readIfPresent(path: string): string | undefined {
  const stats = existsSync(path) && statSync(path);
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > LIMITS.sourceBytes) {
    throw new SettingsError(
      `${path} must be a text file of at most ${LIMITS.sourceBytes / 2 ** 20} MiB.`,
    );
  }
  return decodeSaved(readFileSync(path));
}

async function loadSettings(
  read: Project["readTrusted"],
  overrides: SettingOverrides,
): Promise<Settings> {
  const layers: SettingsLayer[] = SETTINGS_FILES.flatMap((origin) => {
    const text = read(origin);
    return text === undefined ? [] : [{ origin, text }];
  });
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  if (given.length > 0)
    layers.push({ origin: "the flags or inputs", values: Object.fromEntries(given) });
  if (layers.length === 0) return DEFAULTS;
  return (await import("./validate.ts")).mergeLayers(layers);
}

import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { type ScopedSuite, scopeSuite } from "../../commands/scoped-suite.ts";
import { openProject } from "../../config/project.ts";
import { UserError } from "../../domain/errors.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { pathFrom } from "../../system/paths.ts";

const SIGN_OF_PYTHON =
  /\.py$|^(?:tests?|testing|pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.\w+|requirements.*|Pipfile)$/;

/** Read anew for each use, since the agent edits settings and adds tests as it works. */
export async function findSuite(cwd: string): Promise<ScopedSuite | undefined> {
  const project = await openProject({ cwd });
  const { enabled, testDirs } = project.settings;
  // Spares a large repository in another language the listing of its files.
  const mayBePython =
    testDirs ?? readdirSync(project.root).some((name) => SIGN_OF_PYTHON.test(name));
  return enabled && mayBePython ? scopeSuite(project) : undefined;
}

export async function needSuite(cwd: string): Promise<ScopedSuite> {
  const suite = await findSuite(cwd);
  if (!suite) throw new UserError("tests-diet is turned off in this project's settings.");
  return suite;
}

/** For hooks: a broken setting must not stop the agent's other tools. run_tests reports it. */
export async function suiteIfUsable(cwd: string): Promise<ScopedSuite | undefined> {
  try {
    return await findSuite(cwd);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** A path as pi's tools take it, which may start with `@` or `~`, with its links resolved. */
export function absolutePath(cwd: string, given: string): string {
  return realPath(resolve(cwd, given.replace(/^@/, "").replace(/^~(?=[/\\])/, homedir)));
}

export function projectPath({ project }: ScopedSuite, cwd: string, given: string): ProjectPath {
  return pathFrom(project.root, absolutePath(cwd, given));
}

function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

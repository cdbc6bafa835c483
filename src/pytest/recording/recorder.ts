import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Project } from "../../config/project.ts";
import { isByproduct } from "../../domain/byproducts.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import type { Recording } from "../../domain/test-map.ts";
import type { PytestRun } from "../../domain/test-run.ts";
import { assetPath } from "../../system/assets.ts";
import { pathFrom } from "../../system/paths.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import { statePath } from "../../system/storage.ts";
import { type RunOptions, runPytest } from "../run.ts";
import { assemble } from "./assemble.ts";
import { readJournals } from "./journals.ts";

/** A package that is installed, not editable, from the repository's own folder `source`. */
export type InstalledCopy = { installed: string; source: ProjectPath };

export type RecordedRun = {
  run: PytestRun;
  /** Undefined if the run was cut short. */
  recording?: Recording;
  /** Those that it used. Another package of the same name, such as a stray `tests`, is no copy. */
  copies: InstalledCopy[];
};

export async function recordPytest(
  project: Project,
  copies: readonly InstalledCopy[],
  options: Omit<RunOptions, "addons">,
): Promise<RecordedRun> {
  return inScratchFolder("tests-diet-record-", async (folder) => {
    const bytecode = statePath(project.stateDir, "bytecode");
    mkdirSync(bytecode, { recursive: true });
    const installed = copies.map((copy) => copy.installed + sep);
    const settings = [project.root, project.gitRoot, bytecode, ...installed];
    writeFileSync(join(folder, "settings"), settings.join("\0"));
    const addons = {
      pythonPath: [assetPath("python", "tests_diet_record", "boot")],
      plugins: ["tests_diet_record.plugin"],
      env: { TESTS_DIET_RECORDING: folder },
    };
    const run = await runPytest(project, { ...options, addons });
    if (run.verdict === "interrupted" || run.verdict === "incomplete") return { run, copies: [] };
    const used = new Set<InstalledCopy>();
    const naming = { gitRoot: project.gitRoot, pathsOf: memoize(namer(project, copies, used)) };
    const recording = assemble(readJournals(folder), run, naming);
    return { run, recording, copies: [...used] };
  });
}

function namer(project: Project, copies: readonly InstalledCopy[], used: Set<InstalledCopy>) {
  const within = (folder: string, path: string) => `${path}${sep}`.startsWith(`${folder}${sep}`);
  const nameOf = (path: string): ProjectPath[] => {
    const copy = copies.find(({ installed }) => within(installed, path));
    if (copy) used.add(copy);
    const absolute = copy ? join(project.root, copy.source, relative(copy.installed, path)) : path;
    if (!within(project.gitRoot, absolute) || within(project.stateDir, absolute)) return [];
    const name = pathFrom(project.root, absolute) || ".";
    return isByproduct(name) ? [] : [name];
  };
  return (absolute: string): ProjectPath[] => {
    const target = existsSync(absolute) ? realpathSync.native(absolute) : absolute;
    return [...new Set([absolute, target])].flatMap(nameOf);
  };
}

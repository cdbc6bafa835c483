import { isAbsolute, resolve } from "node:path";
import { Minimatch } from "minimatch";
import type { ProjectPath } from "../domain/ids.ts";
import { pathFrom } from "../system/paths.ts";
import { readPytestArgs } from "./pytest-args.ts";
import type { PytestCall } from "./pytest-calls.ts";

type SuiteFiles = { root: string; files: readonly ProjectPath[] };

/** When unsure it says no: a run let through costs time, but a run blocked wrongly stops work. */
export function runsWholeSuite(call: PytestCall, { root, files }: SuiteFiles): boolean {
  const cwd = call.cwd ?? root;
  const reached = (from: string, targets: readonly string[]) => {
    const matchers = targets.map((target) => matcherOf(within(root, resolve(from, target))));
    return files.filter((file) => matchers.some((matches) => matches(file))).length;
  };
  const request = readPytestArgs(call.args, (word) => reached(cwd, [word]) > 0);
  if (!request.runsTests || request.narrowed || within(root, cwd) === undefined) return false;

  const targets = request.targets.length > 0 ? request.targets : ["."];
  // Reaching nothing from there, `cd app && pytest tests/` still means the project's `tests/`.
  const count = reached(cwd, targets) || reached(root, targets);
  return count > 0 && count === files.length;
}

function within(root: string, path: string): ProjectPath | undefined {
  const inner = pathFrom(root, path);
  return isAbsolute(inner) || /^\.\.(\/|$)/.test(inner) ? undefined : inner;
}

/** A file that is named outright is a targeted run, even if the suite has no other. */
function matcherOf(target: ProjectPath | undefined): (file: ProjectPath) => boolean {
  if (target === undefined) return () => false;
  if (target === "") return () => true;
  if (!target.includes("*")) return (file) => file.startsWith(`${target}/`);
  const glob = new Minimatch(`${target}{,/**}`);
  return (file) => glob.match(file);
}

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Project } from "../config/project.ts";
import { UNTRACKED_BYPRODUCTS } from "../domain/byproducts.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { Change } from "../domain/selection.ts";
import { git, records } from "../system/git.ts";
import { pathFrom } from "../system/paths.ts";

/** `git ls-files` arguments for the files that are neither tracked, ignored nor by-products. */
export const UNTRACKED = [
  "--others",
  "--exclude-standard",
  ...UNTRACKED_BYPRODUCTS.map((pattern) => `--exclude=${pattern}`),
];

const KINDS: Record<string, Change["kind"]> = { A: "added", D: "deleted" };

/**
 * How the working tree differs from a commit, anywhere in the repository: committed, staged,
 * unstaged and untracked. A rename is a deletion and an addition; a submodule is one path.
 */
export function changesSince(project: Project, commit: string): Change[] {
  const { gitRoot, prefix } = project;
  const options = ["--name-status", "-z", "--no-renames", "--ignore-submodules=none"];
  const fields = records(git(gitRoot, ["diff", ...options, commit, "--"]));
  const kinds = new Map<string, Change["kind"]>();
  for (let index = 0; index < fields.length; index += 2)
    kinds.set(String(fields[index + 1]), KINDS[String(fields[index])] ?? "modified");
  for (const path of untrackedFiles(project))
    kinds.set(path, kinds.has(path) ? "modified" : "added");

  return [...kinds].map(([path, kind]) => ({
    path: path.startsWith(prefix)
      ? path.slice(prefix.length)
      : posix.relative(`/${prefix}`, `/${path}`),
    kind,
  }));
}

/** Takes the caller's word that these files changed, whatever git says. */
export function declaredChanges({ root }: Project, paths: readonly ProjectPath[]): Change[] {
  return [...new Set(paths)].map((path) => ({
    path,
    kind: existsSync(join(root, path)) ? "modified" : "deleted",
  }));
}

function untrackedFiles({ gitRoot, stateDir }: Project): string[] {
  const paths = records(git(gitRoot, ["ls-files", "-z", ...UNTRACKED]));
  const notSource = [
    `${pathFrom(gitRoot, stateDir)}/`,
    ...paths.flatMap((path) => /^(.+\/)pyvenv\.cfg$/.exec(path)?.[1] ?? []),
  ];
  return paths.filter((path) => !notSource.some((folder) => path.startsWith(folder)));
}

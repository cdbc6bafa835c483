import { posix } from "node:path";
import { openProject, type Project } from "../config/project.ts";
import type { SettingOverrides } from "../config/schema.ts";
import { runGit } from "../system/git.ts";

export type ProjectSource = {
  gitRoot: string;
  prefix: string;
  /** The commit that supplies settings and instructions. Otherwise the working tree does. */
  trusted?: string;
  overrides?: SettingOverrides;
  stateDir: string;
};

export async function openTrustedProject(source: ProjectSource): Promise<Project> {
  const { gitRoot, prefix, trusted, overrides, stateDir } = source;
  const readTrusted = (path: string) => {
    const blob = `${trusted}:${posix.join(prefix, path)}`;
    const { ok, stdout } = runGit(gitRoot, ["cat-file", "blob", blob]);
    return ok ? stdout.toString() : undefined;
  };
  const project = await openProject({
    cwd: gitRoot,
    root: prefix || ".",
    overrides,
    readTrusted: trusted === undefined ? undefined : readTrusted,
  });
  // A pull request could commit a state folder of its own, so the real one is outside the checkout.
  return { ...project, stateDir };
}


import { openProject, type Project } from "../config/project.ts";
import type { SettingOverrides } from "../config/schema.ts";
import { runGit } from "../system/git.ts";

type ProjectSource = {
  folder: string;
  /** The commit that supplies settings and instructions. Otherwise the working tree does. */
  trusted?: string;
  overrides?: SettingOverrides;
  stateDir: string;
};

export async function openTrustedProject(source: ProjectSource): Promise<Project> {
  const { folder, trusted, overrides, stateDir } = source;
  const readTrusted = (path: string) => {
    const { ok, stdout } = runGit(folder, ["cat-file", "blob", `${trusted}:./${path}`]);
    return ok ? stdout.toString() : undefined;
  };
  const project = await openProject({
    cwd: folder,
    root: ".",
    overrides,
    readTrusted: trusted === undefined ? undefined : readTrusted,
  });
  // A pull request could commit a state folder of its own, so the real one is outside the checkout.
  return { ...project, stateDir };
}

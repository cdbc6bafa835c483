import { openProject, type Project } from "../config/project.ts";
import type { SettingOverrides } from "../config/schema.ts";
import { readCommitted } from "../system/git.ts";
import { decodeSaved } from "../system/text.ts";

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
    const bytes = trusted === undefined ? undefined : readCommitted(folder, trusted, path);
    return bytes && decodeSaved(bytes);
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

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { assetPath } from "../system/assets.ts";
import { askGit } from "../system/git.ts";

export const PLACEHOLDER = "OWNER/tests-diet@main";

const GITHUB_URL = /\bgithub\.com[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?#([\w./-]+)$/;

/** The GitHub repository and commit that this copy of the tool came from, as `uses:` names them. */
export function installedFrom(): string | undefined {
  const folder = assetPath("..");
  const origin = existsSync(join(folder, ".git")) ? cloneOrigin(folder) : npmOrigin(folder);
  const [, repository, ref] = GITHUB_URL.exec(origin ?? "") ?? [];
  return repository && `${repository}@${ref}`;
}

/** The upstream commit, since GitHub does not have local ones. */
function cloneOrigin(folder: string): string {
  const commit =
    askGit(folder, ["rev-parse", "@{upstream}"]) ?? askGit(folder, ["rev-parse", "HEAD"]);
  return `${askGit(folder, ["config", "remote.origin.url"])}#${commit}`;
}

/** npm notes where each package came from, though not for a global install. */
function npmOrigin(folder: string): string | undefined {
  const lockFile = join(folder, "..", ".package-lock.json");
  if (!existsSync(lockFile)) return undefined;
  const { packages } = JSON.parse(readFileSync(lockFile, "utf8"));
  return packages?.[`node_modules/${basename(folder)}`]?.resolved;
}

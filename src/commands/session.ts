import { mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import { openProject, type Project } from "../config/project.ts";
import type { SettingOverrides } from "../config/schema.ts";
import { UserError } from "../domain/errors.ts";
import type { GitHub } from "../github/client.ts";
import { git, runGit } from "../system/git.ts";
import { fetchCommit, type Remote } from "../system/remote.ts";

/** What a job that runs no repository code has: GitHub's API, and git objects with no checkout. */
export type Session = {
  github: GitHub;
  remote: Remote;
  /** An empty folder of this step's own. */
  scratch: string;
  repositoryUrl: string;
  runUrl: string;
};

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

/** A project whose folder is empty: its files can only be read, from commits that are fetched. */
export function openRemoteProject(
  session: Session,
  source: { prefix: string; trusted: string; overrides?: SettingOverrides },
): Promise<Project> {
  const gitRoot = objectsFolder(session);
  mkdirSync(join(gitRoot, source.prefix), { recursive: true });
  return openTrustedProject({ ...source, gitRoot, stateDir: join(session.scratch, "state") });
}

/** Prepares the session's repository for commits whose ids look like `example`. */
export function startFetching(session: Session, example: string): void {
  const format = example.length === 64 ? "sha256" : "sha1";
  git(session.scratch, ["init", "--quiet", `--object-format=${format}`, objectsFolder(session)]);
}

export function requireCommit(session: Session, revision: string): string {
  const commit = fetchCommit(objectsFolder(session), session.remote, revision);
  if (commit) return commit;
  throw new UserError(
    `Could not fetch ${revision}. Check that the job's \`permissions\` include \`contents: read\`.`,
  );
}

function objectsFolder({ scratch }: Session): string {
  return join(scratch, "objects");
}

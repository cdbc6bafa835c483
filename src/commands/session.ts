import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { SettingOverrides } from "../config/schema.ts";
import { UserError } from "../domain/errors.ts";
import type { GitHub } from "../github/client.ts";
import { compareWithBase } from "../github/pulls.ts";
import { git } from "../system/git.ts";
import { fetchCommit, type Remote } from "../system/remote.ts";
import { openTrustedProject } from "./trusted-project.ts";

/** What a job that runs no repository code has: GitHub's API, and git objects with no checkout. */
export type Session = {
  github: GitHub;
  remote: Remote;
  /** An empty folder of this step's own. */
  scratch: string;
  repositoryUrl: string;
  runUrl: string;
};

/** A project whose folder is empty: its files can only be read, from commits that are fetched. */
export function openRemoteProject(
  session: Session,
  source: { prefix: string; trusted: string; overrides?: SettingOverrides },
): Promise<Project> {
  const folder = join(objectsFolder(session), source.prefix);
  mkdirSync(folder, { recursive: true });
  return openTrustedProject({ ...source, folder, stateDir: join(session.scratch, "state") });
}

/** Fetches a commit into the session's own repository. */
export function requireCommit(session: Session, commit: string): string {
  const folder = objectsFolder(session);
  const format = commit.length === 64 ? "sha256" : "sha1";
  if (!existsSync(folder)) git(session.scratch, ["init", `--object-format=${format}`, folder]);
  if (fetchCommit(folder, session.remote, commit)) {
    // git offers only what refs reach, and the next fetch would bring every file again.
    git(folder, ["update-ref", `refs/fetched/${commit}`, commit]);
    return commit;
  }
  throw new UserError(
    `Could not fetch ${commit}. Check that the job's \`permissions\` include \`contents: read\`.`,
  );
}

/** Fetches the head, the base branch's tip and the commit where the two parted. */
export async function fetchPull(session: Session, pull: { head: string; baseBranch: string }) {
  const base = await compareWithBase(session.github, pull);
  for (const commit of [pull.head, base.baseTip, base.mergeBase]) requireCommit(session, commit);
  return base;
}

export function commitDetails(session: Session, commit: string) {
  const args = ["show", "--no-patch", "--format=%T%n%B", requireCommit(session, commit)];
  const [tree = "", ...lines] = git(objectsFolder(session), args).split("\n");
  return { tree, message: lines.join("\n") };
}

function objectsFolder({ scratch }: Session): string {
  return join(scratch, "objects");
}

import { hash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../config/project.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { LIMITS } from "../../domain/limits.ts";
import { git, records } from "../../system/git.ts";
import { pathFrom } from "../../system/paths.ts";
import { UNTRACKED } from "../changes.ts";

export type ProjectFiles = {
  /** Each file's git blob id, or undefined if it is untracked or edited. Submodules are included. */
  blobs: ReadonlyMap<ProjectPath, string | undefined>;
  /** Where each symbolic link leads. */
  links: ReadonlyMap<ProjectPath, ProjectPath>;
};

const LINK_MODE = "120000";

/** Asks only git's index, so it opens none of the files. */
export function listFiles({ root }: Project): ProjectFiles {
  const blobs = new Map<ProjectPath, string | undefined>();
  const links = new Map<ProjectPath, ProjectPath>();
  for (const entry of records(git(root, ["ls-files", "-z", "--stage", "--recurse-submodules"]))) {
    const tab = entry.indexOf("\t");
    const path = entry.slice(tab + 1);
    const isLink = entry.startsWith(LINK_MODE);
    blobs.set(path, isLink ? undefined : entry.slice(0, tab).split(" ")[1]);
    if (isLink) links.set(path, targetOf(root, path));
  }
  for (const path of records(git(root, ["ls-files", "-z", "--modified", ...UNTRACKED])))
    blobs.set(path, undefined);
  return { blobs, links };
}

/** Undefined if the file cannot be read or is too large. One that is missing reads as empty. */
export function readBytes(
  root: string,
  path: string,
  limit: number = LIMITS.sourceBytes,
): Buffer | undefined {
  try {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (!stats?.isFile()) return Buffer.alloc(0);
    return stats.size <= limit ? readFileSync(join(root, path)) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether these bytes are that blob, as checked out with either kind of line end. */
export function isBlob(bytes: Buffer, id: string): boolean {
  const matches = (content: Buffer) =>
    id ===
    hash(
      id.length === 40 ? "sha1" : "sha256",
      Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]),
    );
  return (
    matches(bytes) ||
    matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"))
  );
}

function targetOf(root: string, link: ProjectPath): ProjectPath {
  try {
    return pathFrom(root, realpathSync.native(join(root, link)));
  } catch {
    return link;
  }
}

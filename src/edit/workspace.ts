import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Project } from "../config/project.ts";
import { UserError } from "../domain/errors.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { git, records } from "../system/git.ts";
import { contentHash } from "../system/hash.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import {
  type JournalEntry,
  readJournal,
  readVerified,
  writeJournal,
  writeVerified,
} from "./journal.ts";

/** `after` is undefined for a file that goes. */
export type FileContent = { path: ProjectPath; before: Buffer; after: Buffer | undefined };

/** The working tree during one apply. Whatever stops the run, `undoPending` can put it back. */
type Workspace = {
  /** Whether the file has changes that are neither committed nor edits of an earlier apply. */
  isDirty(path: ProjectPath): boolean;
  /** Makes these the only edits in the working tree. */
  show(files: readonly FileContent[]): void;
  /** Declares the edits that are shown to be verified. */
  keep(): void;
};

export function openWorkspace(project: Project): Workspace {
  const { stateDir } = project;
  const changed = changedPaths(project);
  const verified = readVerified(stateDir).filter(
    ({ path, hash }) => changed.has(path) && hashOf(read(project, path)) === hash,
  );
  for (const { path } of verified) changed.delete(path);
  const entries = new Map<ProjectPath, JournalEntry>();

  return {
    isDirty: (path) => changed.has(path),

    show(files) {
      for (const { path, before, after } of files) {
        const entry = entries.get(path) ?? entryFor(project, path, before);
        entries.set(path, { ...entry, written: [...new Set([...entry.written, hashOf(after)])] });
      }
      writeJournal(stateDir, [...entries.values()]);
      const wanted = new Map(files.map(({ path, after }) => [path, after]));
      for (const entry of entries.values()) {
        if (
          !put(project, entry, wanted.has(entry.path) ? wanted.get(entry.path) : originalOf(entry))
        )
          throw new UserError(`${entry.path} changed while apply ran. Run apply again.`);
      }
    },

    keep() {
      const own = [...entries.keys()].flatMap((path) => {
        const hash = hashOf(read(project, path));
        return hash && !changed.has(path) ? [{ path, hash }] : [];
      });
      const untouched = verified.filter(({ path }) => !entries.has(path));
      writeVerified(stateDir, [...untouched, ...own]);
      writeJournal(stateDir, []);
    },
  };
}

/** Undoes the edits of a run that did not finish. `stuck` has a sentence for each file that it cannot. */
export function undoPending(project: Project): { undone: ProjectPath[]; stuck: string[] } {
  const entries = readJournal(project.stateDir);
  const undone: ProjectPath[] = [];
  const stuck: string[] = [];
  if (entries.length === 0) return { undone, stuck };

  const changed = changedPaths(project);
  for (const entry of entries) {
    const { path } = entry;
    const original = originalOf(entry);
    if (read(project, path)?.equals(original)) continue;
    // An edit that has been committed since is the user's now.
    const isCommitted = !changed.has(path) && existsSync(join(project.root, path));
    if (!isCommitted && put(project, entry, original)) {
      undone.push(path);
      continue;
    }
    const copy = statePath(
      project.stateDir,
      "originals",
      `${contentHash(original)}-${basename(path)}.txt`,
    );
    writeAtomically(copy, original);
    stuck.push(
      `${path} may hold an edit that was not verified, and has been changed or committed since, so it stays as it is. Its earlier text is in ${copy}.`,
    );
  }
  for (const folder of new Set(entries.map(({ path }) => dirname(placeOf(project, path)))))
    removeDrafts(folder);
  writeJournal(project.stateDir, []);
  return { undone, stuck };
}

/** What a kill in the middle of `writeAtomically` leaves. */
function removeDrafts(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (/^\.tests-diet-[\da-f-]+\.tmp$/.test(name)) rmSync(join(folder, name));
  }
}

function entryFor(project: Project, path: ProjectPath, before: Buffer): JournalEntry {
  const mode = statSync(placeOf(project, path)).mode & 0o777;
  return { path, original: before.toString("base64"), mode, written: [] };
}

/** False, with nothing written, if the file holds something that this run did not put there. */
function put(project: Project, entry: JournalEntry, content: Buffer | undefined): boolean {
  const current = hashOf(read(project, entry.path));
  if (current === hashOf(content)) return true;
  if (!entry.written.includes(current) && current !== hashOf(originalOf(entry))) return false;
  const place = placeOf(project, entry.path);
  if (content) {
    writeAtomically(place, content, entry.mode);
    // Creating a file drops the bits that the umask forbids.
    chmodSync(place, entry.mode);
  } else rmSync(place);
  return true;
}

/** A journal is data like any other, and a folder may have become a link. */
function placeOf({ root }: Project, path: ProjectPath): string {
  const place = join(root, path);
  let folder = dirname(place);
  while (!existsSync(folder)) folder = dirname(folder);
  const isInside = join(realpathSync.native(folder), sep).startsWith(join(root, sep));
  if (isInside && !/(^|[/\\])\.git([/\\]|$)/i.test(path)) return place;
  throw new UserError(`${path} lies outside the project's files, so apply will not touch it.`);
}

function read(project: Project, path: ProjectPath): Buffer | undefined {
  const place = placeOf(project, path);
  return existsSync(place) ? readFileSync(place) : undefined;
}

function originalOf({ original }: JournalEntry): Buffer {
  return Buffer.from(original, "base64");
}

function hashOf(content: Buffer | undefined): string | null {
  return content ? contentHash(content) : null;
}

function changedPaths({ root, prefix }: Project): Set<ProjectPath> {
  const status = git(root, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", "."]);
  return new Set(records(status).map((record) => record.slice("XY ".length + prefix.length)));
}

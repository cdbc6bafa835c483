import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Project } from "../../config/project.ts";
import { isByproduct } from "../../domain/byproducts.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Change } from "../../domain/selection.ts";
import type { TestMap } from "../../domain/test-map.ts";
import { git, records } from "../../system/git.ts";
import { decodeSource } from "../../system/text.ts";
import { UNTRACKED } from "../changes.ts";
import { readBytes } from "../static/files.ts";

/** Every file of the repository that git does not ignore, as it is on disk. */
export type Snapshot = { hashes: Map<ProjectPath, string>; untracked: Set<ProjectPath> };

const HASH_LENGTH = 16;
const LISTING = ["ls-files", "-z", "-s", "-v", "-c", "-m", ...UNTRACKED, ":/"];
const SUBMODULE = "160000";

/** git's index already holds the hash of each file that has not changed, so few are read. */
export function takeSnapshot(
  { root, stateDir }: Project,
  ignored: readonly ProjectPath[] = [],
): Snapshot {
  const hashes = new Map<ProjectPath, string>();
  const untracked = new Set<ProjectPath>();
  const unsure = new Set<ProjectPath>();
  const ownState = `${relative(root, stateDir).replaceAll(sep, "/")}/`;
  for (const record of records(git(root, LISTING))) {
    const isNew = record.startsWith("?");
    const path = record.slice(isNew ? 2 : record.indexOf("\t") + 1);
    if (isByproduct(path) || path.startsWith(ownState) || path.includes("/site-packages/"))
      continue;
    if (isNew) untracked.add(path);
    else
      hashes.set(
        path,
        record.slice(9, 9 + HASH_LENGTH) + (record.startsWith("100755", 2) ? "x" : ""),
      );
    if (record.startsWith("H")) continue;
    // A submodule that differs from its commit has no hash to go by.
    if (record.slice(2, 8) === SUBMODULE) hashes.set(path, "");
    else unsure.add(path);
  }
  for (const path of ignored.filter((each) => !hashes.has(each))) {
    unsure.add(path);
    untracked.add(path);
  }
  for (const path of unsure) {
    const hash = hashFile(join(root, path));
    if (hash === undefined) hashes.delete(path);
    else hashes.set(path, hash);
  }
  return { hashes, untracked };
}

/** As git would hash it, and `x` if it is executable. Undefined if no file is there. */
export function hashFile(absolute: string): string | undefined {
  try {
    const stats = lstatSync(absolute);
    if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
    if (stats.size > LIMITS.storedBytes) return `${stats.size} bytes at ${stats.mtimeMs}`;
    const bytes = stats.isFile() ? readFileSync(absolute) : readlinkSync(absolute, "buffer");
    const hash = createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes);
    return (
      hash.digest("hex").slice(0, HASH_LENGTH) + (stats.isFile() && stats.mode & 0o100 ? "x" : "")
    );
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" || code === "ENOTDIR" ? undefined : "";
  }
}

/** Undefined if the file is missing, too large or not text. */
export function readSource(root: string, path: ProjectPath): string | undefined {
  const bytes = existsSync(join(root, path)) ? readBytes(root, path) : undefined;
  return bytes && decodeSource(bytes)?.text;
}

/** How the files differ from what the map saw. Ignored files count if a test touched them. */
export function changesSince(map: TestMap, snapshot: Snapshot, root: string): Change[] {
  const changes: Change[] = [];
  for (const [path, before] of map.hashes) {
    const now = snapshot.hashes.get(path) ?? hashFile(join(root, path));
    if (now === undefined) changes.push({ path, kind: "deleted" });
    else if (now !== before || now === "") changes.push({ path, kind: "modified" });
  }
  const sought = new Set(map.units.flatMap(touchedBy));
  for (const path of new Set([...snapshot.hashes.keys(), ...sought])) {
    if (map.hashes.has(path)) continue;
    const exists = snapshot.hashes.has(path) || hashFile(join(root, path)) !== undefined;
    if (exists) changes.push({ path, kind: "added" });
  }
  return changes;
}

export function touchedBy(unit: TestMap["units"][number]): ProjectPath[] {
  const { reads, probes, runs } = unit;
  if (!reads && !probes && !runs) return [];
  return [...(reads ?? []).map(({ path }) => path), ...(probes ?? []), ...(runs ?? [])];
}

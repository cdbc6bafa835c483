import { lstatSync, readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import { LIMITS } from "../domain/limits.ts";
import { memoize } from "../domain/memo.ts";
import type { OuterFiles, SourceText, SourceTree } from "../domain/source.ts";
import { git, readBlobs, readCommitted, records } from "./git.ts";
import { statIfPresent } from "./stat.ts";
import { decodeSource } from "./text.ts";

const REGULAR_FILE_MODE = /^100/;

/** Files under `root` as they are on disk: the tracked ones, and new ones that git does not ignore. */
export function workingTree(root: string, scope: "tracked" | "all" = "all"): SourceTree {
  const untracked = scope === "all" ? ["--others", "--exclude-standard"] : [];
  const listed = new Set(records(git(root, ["ls-files", "-z", "--cached", ...untracked])));
  // A tracked folder that was replaced by a link leads out of the repository.
  const isOwnFolder = memoize(
    (folder: ProjectPath): boolean =>
      folder === "." ||
      (!lstatSync(join(root, folder)).isSymbolicLink() && isOwnFolder(dirname(folder))),
  );
  const sizes = new Map<ProjectPath, number>();
  for (const path of [...listed].sort()) {
    const stats = statIfPresent(join(root, path), lstatSync);
    if (stats?.isFile() && isOwnFolder(dirname(path))) sizes.set(path, stats.size);
  }
  const outer = outerFiles(root, (path) =>
    statIfPresent(join(root, path), lstatSync)?.isFile()
      ? readFileSync(join(root, path))
      : undefined,
  );
  return { ...treeOf(sizes, (path) => readFileSync(join(root, path))), outer };
}

/** Files under `root` as a commit holds them. Reads only git's objects, never the disk. */
export function commitTree(root: string, commit: string): SourceTree {
  const sizes = new Map<ProjectPath, number>();
  const blobs = new Map<ProjectPath, string>();
  for (const entry of records(git(root, ["ls-tree", "-r", "-l", "-z", commit]))) {
    const tab = entry.indexOf("\t");
    const [mode = "", , blob = "", size] = entry.slice(0, tab).split(/ +/);
    if (!REGULAR_FILE_MODE.test(mode)) continue;
    sizes.set(entry.slice(tab + 1), Number(size));
    blobs.set(entry.slice(tab + 1), blob);
  }

  const loaded = new Map<ProjectPath, Buffer | undefined>();
  const tree = treeOf(sizes, (path) => {
    if (!loaded.has(path)) {
      // Whoever reads one source file reads its kind, and one git process serves them all.
      const kin = [...sizes]
        .filter(([other, size]) => extname(other) === extname(path) && size <= LIMITS.sourceBytes)
        .map(([other]) => other);
      const contents = readBlobs(
        root,
        kin.map((other) => blobs.get(other) ?? ""),
      );
      for (const [index, other] of kin.entries()) loaded.set(other, contents[index]);
    }
    return loaded.get(path);
  });
  return { ...tree, outer: outerFiles(root, (path) => readCommitted(root, commit, path)) };
}

function outerFiles(
  root: string,
  readBytes: (path: ProjectPath) => Buffer | undefined,
): () => OuterFiles {
  const read = memoize((path: ProjectPath) => {
    const bytes = readBytes(path);
    return bytes && bytes.length <= LIMITS.sourceBytes ? decodeSource(bytes)?.text : undefined;
  });
  let prefix: string | undefined;
  return () => {
    prefix ??= git(root, ["rev-parse", "--show-prefix"]).replace(/\n$/, "");
    return { prefix, read };
  };
}

function treeOf(
  sizes: ReadonlyMap<ProjectPath, number>,
  readBytes: (path: ProjectPath) => Buffer | undefined,
): SourceTree {
  const texts = new Map<ProjectPath, SourceText | undefined>();
  return {
    paths: [...sizes.keys()],
    has: (path) => sizes.has(path),
    read(path) {
      if (!texts.has(path)) {
        const size = sizes.get(path);
        const bytes = size !== undefined && size <= LIMITS.sourceBytes && readBytes(path);
        texts.set(path, bytes ? decodeSource(bytes) : undefined);
      }
      return texts.get(path);
    },
  };
}

import { randomUUID } from "node:crypto";
import { join } from "node:path";

const MAX_FILES = 3000;
const MAX_PATCH_LINES = 3000;

/** A pull request's files as `pulls/list-files` gives them: capped, and huge ones with no patch. */
export function filesOf(store, pull, head = store.headOf(pull)) {
  const range = `refs/heads/${pull.base}...${head}`;
  if (pull.diff?.range !== range) {
    const names = store.git(["diff", "--name-only", "-z", range]).split("\0").slice(0, -1);
    const diffs = store.git(["diff", range]).split(/^diff --git .*\n/m);
    const files = names.slice(0, MAX_FILES).map((filename, index) => {
      const patch = /^@@ [\s\S]*/m.exec(diffs[index + 1])?.[0];
      return { filename, patch: patch?.split("\n").length > MAX_PATCH_LINES ? undefined : patch };
    });
    pull.diff = { range, files };
  }
  return pull.diff.files;
}

/** Why GitHub would refuse this review comment's position, if it would. */
export function anchorProblem(files, { path, line, start_line: start, side, start_side }) {
  const patch = files.find((file) => file.filename === path)?.patch ?? "";
  const hunkOf = (number) =>
    hunksOf(patch).findIndex(({ to, added }) => to <= number && number < to + added);
  if (side !== "RIGHT" || hunkOf(line) < 0) return "line must be part of the diff";
  if (start === undefined) return undefined;
  const fits = start_side === "RIGHT" && start < line && hunkOf(start) === hunkOf(line);
  return fits ? undefined : "start_line must be part of the same hunk as the line";
}

/** Where a thread stands at the head. It follows moved lines, and changed ones outdate it. */
export function positionOf(store, thread) {
  const head = store.headOf(store.issue(thread.number));
  const hunks = hunksOf(store.git(["diff", "-U0", thread.commit, head, "--", thread.path]));
  const { line, start = line } = thread;
  let shift = 0;
  for (const { from, removed, added } of hunks) {
    const last = removed === 0 ? from : from + removed - 1;
    if (last < start) shift += added - removed;
    else if (removed === 0 ? from < line : from <= line) return undefined;
  }
  return { start: start + shift, line: line + shift };
}

/** `entries` have a path, a mode and a blob's `sha`, which is null for a removal. */
export function writeTree(store, base, entries) {
  const env = { GIT_INDEX_FILE: join(store.bare, `index-${randomUUID()}`) };
  store.git(["read-tree", base], { env });
  const input = entries
    .map(({ path, mode, sha }) => `${sha ? `${mode} ${sha}` : `0 ${"0".repeat(40)}`}\t${path}\0`)
    .join("");
  store.git(["update-index", "-z", "--index-info"], { env, input });
  return store.git(["write-tree"], { env });
}

export function writeBlob(store, base64) {
  return store.git(["hash-object", "-w", "--stdin"], { input: Buffer.from(base64, "base64") });
}

export function writeCommit(store, author, { tree, parents, message }) {
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return store.git(args, { input: message, env: { GIT_AUTHOR_NAME: author } });
}

function hunksOf(patch) {
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map(
    ([, from, removed = 1, to, added = 1]) => ({
      from: Number(from),
      removed: Number(removed),
      to: Number(to),
      added: Number(added),
    }),
  );
}

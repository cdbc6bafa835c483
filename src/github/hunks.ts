import type { GitHub } from "./client.ts";

/** Lines of a file at the pull request's head, counted from 1. Both ends are included. */
export type LineRange = { first: number; last: number };

const HUNK_HEADER = /(?<=^|\n)@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@/g;

/** The ranges that can take a comment: a patch's added and context lines. */
export function parseHunks(patch: string): LineRange[] {
  return [...patch.matchAll(HUNK_HEADER)]
    .map(([, first, count = 1]) => ({
      first: Number(first),
      last: Number(first) + Number(count) - 1,
    }))
    .filter(({ first, last }) => last >= first);
}

export function insideOneHunk(range: LineRange, hunks: readonly LineRange[]): boolean {
  return hunks.some((hunk) => hunk.first <= range.first && range.last <= hunk.last);
}

/** GitHub's own hunks for these paths. A huge file, or one past the 3,000th, has none. */
export async function readHunks(
  github: GitHub,
  pull: number,
  paths: ReadonlySet<string>,
): Promise<Map<string, LineRange[]>> {
  const hunks = new Map<string, LineRange[]>();
  if (paths.size === 0) return hunks;
  const request = { ...github.repo, pull_number: pull, per_page: 100 };
  for await (const { data } of github.paginate.iterator(github.rest.pulls.listFiles, request)) {
    for (const { filename, patch } of data) {
      if (paths.has(filename)) hunks.set(filename, parseHunks(patch ?? ""));
    }
    if (hunks.size === paths.size) break;
  }
  return hunks;
}

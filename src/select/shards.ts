import { sumOf } from "../domain/collections.ts";
import type { NodeId, ProjectPath } from "../domain/ids.ts";
import type { SelectedFile } from "../domain/selection.ts";
import type { FileScope, RunScope } from "../domain/test-run.ts";
import { contentHash } from "../system/hash.ts";

export type ShardPlan = {
  /** `seconds` is an estimate, from recorded durations where there are any. */
  shards: { scope: RunScope; seconds: number }[];
  /** Equal on two machines only if they divide the tests in the same way. */
  partition: string;
};

/** A run of neighbouring tests in one file. */
type Piece = { file: SelectedFile; ids: NodeId[]; seconds: number; isFirst: boolean };
type Bin = { pieces: Piece[]; seconds: number };

const GOOD_SPREAD = 0.03;
const FINEST_CUT = 128;
/** pytest's own work for each test, which a recorded duration leaves out. */
const SECONDS_PER_TEST = 0.0005;

/**
 * Divides `files` so that every test runs in exactly one shard, tests that nobody has seen too.
 * With `wholeSuite`, the first shard also takes every file that is not in `files`.
 */
export function planShards(
  files: readonly SelectedFile[],
  count: number,
  wholeSuite: boolean,
): ShardPlan {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const bins = balance(sorted, count);
  const homes = new Map<ProjectPath, { bin: Bin; elsewhere: NodeId[] }>();
  for (const bin of bins) {
    for (const { file, isFirst } of bin.pieces)
      if (isFirst) homes.set(file.path, { bin, elsewhere: [] });
  }
  for (const bin of bins) {
    for (const { file, ids } of bin.pieces) {
      const home = homes.get(file.path);
      if (home && home.bin !== bin) home.elsewhere = home.elsewhere.concat(ids);
    }
  }

  const shards = bins.map((bin, index) => {
    // The first shard runs files that no list names, so it must be told of those that are another's.
    const scopes = new Map<ProjectPath, FileScope>(
      index === 0 ? sorted.map(({ path }) => [path, { path, spared: [], only: [] }]) : [],
    );
    for (const { file, ids } of bin.pieces) {
      const { path, spared } = file;
      const home = homes.get(path);
      // A file's home runs all that no other shard names, which covers its new tests.
      if (home?.bin === bin) scopes.set(path, { path, spared: [...spared, ...home.elsewhere] });
      else scopes.set(path, { path, spared, only: [...(scopes.get(path)?.only ?? []), ...ids] });
    }
    const unlisted = index > 0 ? "none" : wholeSuite ? "all" : "foreign";
    return { scope: { files: [...scopes.values()], unlisted } as const, seconds: bin.seconds };
  });
  return { shards, partition: contentHash(JSON.stringify(shards.map(({ scope }) => scope))) };
}

/** Splitting a file repeats its import and its fixtures, so cuts get finer only while that pays. */
function balance(files: readonly SelectedFile[], count: number): Bin[] {
  const whole = files.flatMap((file) => cut(file, Number.POSITIVE_INFINITY));
  const guess = typicalSeconds(whole);
  const weigh = (piece: Piece) => (piece.ids.length > 0 ? piece : { ...piece, seconds: guess });
  let best = pack(whole.map(weigh), count);
  const share = sumOf(best, ({ seconds }) => seconds) / count;
  for (let parts = 1; parts <= FINEST_CUT && spreadOf(best) > GOOD_SPREAD * share; parts *= 2) {
    const bins = pack(files.flatMap((file) => cut(file, share / parts)).map(weigh), count);
    if (spreadOf(bins) < spreadOf(best) - share / 100) best = bins;
  }
  return best;
}

/** What a file with no recorded tests is taken to cost. */
function typicalSeconds(files: readonly Piece[]): number {
  const known = files.flatMap(({ ids, seconds }) => (ids.length > 0 ? seconds : []));
  return known.sort((a, b) => a - b)[Math.floor(known.length / 2)] ?? 1;
}

function cut(file: SelectedFile, limit: number): Piece[] {
  let piece: Piece = { file, ids: [], seconds: 0, isFirst: true };
  const pieces = [piece];
  for (const { id, seconds } of new Map(file.tests.map((test) => [test.id, test])).values()) {
    if (piece.ids.length > 0 && piece.seconds + seconds > limit) {
      piece = { file, ids: [], seconds: 0, isFirst: false };
      pieces.push(piece);
    }
    piece.ids.push(id);
    piece.seconds += seconds + SECONDS_PER_TEST;
  }
  return pieces;
}

/** The longest piece first, each into the bin that holds least so far. */
function pack(pieces: readonly Piece[], count: number): Bin[] {
  const bins = Array.from({ length: count }, (): Bin => ({ pieces: [], seconds: 0 }));
  for (const piece of pieces.toSorted((a, b) => b.seconds - a.seconds)) {
    const lightest = bins.reduce((a, b) => (b.seconds < a.seconds ? b : a));
    lightest.pieces.push(piece);
    lightest.seconds += piece.seconds;
  }
  return bins;
}

function spreadOf(bins: readonly Bin[]): number {
  const seconds = bins.map((bin) => bin.seconds);
  return Math.max(...seconds) - Math.min(...seconds);
}

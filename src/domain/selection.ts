import type { NodeId, ProjectPath } from "./ids.ts";

/** What to run in one file. Of the tests that pytest collects there, all run but `spared`. */
export type SelectedFile = {
  path: ProjectPath;
  /** Listing what is left out makes a test that nobody has seen yet run. */
  spared: readonly NodeId[];
  /** The known tests that will run, with their recorded seconds. Empty without a map. */
  tests: readonly { id: NodeId; seconds: number }[];
  reason: string;
};

/** The size of the whole suite when it was last recorded. */
export type SuiteSize = { tests: number; seconds: number };

export type Selection =
  | { kind: "some"; files: readonly [SelectedFile, ...SelectedFile[]] }
  | { kind: "all" | "none"; reason: string };

export type Decision = {
  selection: Selection;
  basis: "map" | "static graph" | "request";
  suite?: SuiteSize;
  /** For a selection of kind `all`: the files as they were recorded, to balance shards on. */
  recorded?: readonly SelectedFile[];
  /** The chain from a change to this test, one step a line, or why it was left out. */
  explain(test: NodeId): { selected: boolean; steps: string[] };
};

export type Change = { path: ProjectPath; kind: "added" | "modified" | "deleted" };

export function deletedIn(changes: readonly Change[]): Set<ProjectPath> {
  return new Set(changes.flatMap(({ path, kind }) => (kind === "deleted" ? path : [])));
}

import type { NodeId, ProjectPath } from "./ids.ts";
import type { Decision, Selection, SuiteSize } from "./selection.ts";

/** Of the tests that pytest collects in this file, all run but `spared`. */
export type FileScope = {
  path: ProjectPath;
  spared: readonly NodeId[];
  /** If given, no other test runs. If empty, the file is not even collected. */
  only?: readonly NodeId[];
};

/** The part of the suite to run. Without `files`, that is all of it. */
export type RunScope = {
  files?: readonly FileScope[];
  /**
   * Which files run though `files` does not list them. The default is `foreign`: those outside
   * the project or in installed packages, of which a selection knows nothing.
   */
  unlisted?: "all" | "foreign" | "none";
};

/** All of its text comes from the tests, and is untrusted. */
export type Failure = {
  phase: "collect" | "setup" | "call" | "teardown";
  /** The exception or the assertion, with pytest's explanation. Cut to a few thousand characters. */
  message: string;
  /** The innermost line of the project's own code on the way to the failure. */
  location?: { path: ProjectPath; line: number; code?: string };
  /** The end of pytest's own report of the failure. */
  trace: string;
};

/** An expected failure counts as skipped, an error in setup or teardown as failed. */
export type TestResult = {
  id: NodeId;
  outcome: "passed" | "failed" | "skipped";
  /** Setup and teardown included. */
  seconds: number;
  failure?: Failure;
};

export type CollectionError = { path: ProjectPath; failure: Failure };

export type PytestRun = {
  /** `incomplete`: nothing is known to have failed, but pytest did not finish its job. */
  verdict: "passed" | "failed" | "incomplete" | "interrupted";
  /** In the order in which they ran; under xdist, worker after worker. */
  results: TestResult[];
  collectionErrors: CollectionError[];
  /** Wall time, start-up and collection included. */
  seconds: number;
  /** What went wrong that no result explains, such as a usage error or a missed coverage threshold. */
  problem?: string;
};

/** Failures that share one cause. */
export type Cause = {
  failure: Failure;
  /** Tests, or files that could not be collected. Never empty. */
  ids: NodeId[];
  /** A shell command, to be run in the project's root, that repeats the first of them. */
  reproduce: string;
};

export type SelectionSummary = {
  kind: Selection["kind"];
  basis: Decision["basis"];
  /** Why everything or nothing runs. For `some`, why the first file does. */
  reason: string;
  /** How many files were selected, for `some`. */
  files?: number;
  suite?: SuiteSize;
  /** The part of the recorded suite that does not run. */
  leftOut?: SuiteSize;
};

/** What a run of the whole suite says about the selection that it ignored. */
export type ShadowResult = {
  selection: SelectionSummary;
  /** How many of the tests that ran would have been selected. */
  tests: number;
  secondsSaved: number;
  /** Failing tests, and files that could not be collected, that it would have left out. */
  missed: NodeId[];
};

/** Counted from 1. */
export type Shard = { index: number; count: number };

/** Plain JSON data. With nothing to run, `run` has passed and has no results. */
export type TestReport = {
  version: 1;
  selection: SelectionSummary;
  /** `partition` is equal in shards that divided the same selection in the same way. */
  shard?: Shard & { partition: string };
  /** The user's options that the digest's commands repeat, with secrets hidden. */
  options?: string[];
  run: PytestRun;
  /** The commonest cause first. */
  digest: Cause[];
  shadow?: ShadowResult;
};

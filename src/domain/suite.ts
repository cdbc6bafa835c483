import type { ProjectPath, TestId } from "./ids.ts";
import type { Span } from "./source.ts";

/** One test as it is written. Lines count from 1 and include decorators and attributes. */
export type TestCase = {
  id: TestId;
  /** The id without its path, such as `TestCart::test_empty`. */
  name: string;
  startLine: number;
  endLine: number;
  span: Span;
  /** Of the test's own code. Moving it, or changing line ends, keeps the hash. */
  hash: string;
  /** The ids that the runner gives it, if other than `id` alone: a mixin's test has several. */
  collectedAs?: TestId[];
  /** Outside Python: the comments above it, and above each suite around it. */
  commentsAbove?: string;
};

/** For each pytest test, a hash of the test code that it depends on. */
export type ContextHashes = Pick<ReadonlyMap<TestId, string>, "get">;

export type TestFile = {
  path: ProjectPath;
  language: string;
  text: string;
  cases: TestCase[];
  /** Why the file must not be edited, such as a syntax error. */
  uneditable?: string;
  /** It holds production code too, which an edit must leave even if only the tests use it. */
  inline?: boolean;
};

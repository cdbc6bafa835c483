import type { Replacement } from "../domain/file-edit.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { SourceTree, Span } from "../domain/source.ts";
import type { Node } from "./parser.ts";

export type Source = { path: ProjectPath; text: string };

export type ProjectSource = Source & { tree: SourceTree; inline?: boolean };

/** Functions by the type of node that they read. */
export type Readers<T, S = Source> = Record<string, (node: Node, source: S) => T | undefined>;

export type Test = {
  name: string;
  /** The identifier by which other code could call it. */
  symbol?: string;
  /** Why deleting it would do harm. */
  stays?: string;
  /** Tests that share a registration elsewhere, which fails once none of them is left. */
  family?: string;
  /** Text that takes its place, because the tests after it need it. */
  leaves?: string;
  /** Its last node, if that lies after the node that was read. */
  last?: Node;
};

/** Anything that can go once its tests have: a class, a `describe`, or a nameless loop. */
export type Suite = Partial<Pick<Test, "name" | "symbol" | "stays">> & {
  bases?: readonly string[];
};

/** One place where a name is declared or assigned. */
export type Declaration = {
  name: Node;
  /** Where the name means this declaration. An assignment or an extension of it has none. */
  scope?: Span;
  /** The words that use it, if other than its own text. */
  words?: readonly string[];
  /** What to remove once nothing reads the name. Several names may share it. */
  statement?: Node;
  /** The edit to make if it cannot just be removed. With neither, the declaration stays. */
  instead?: Replacement;
};

export type DeclarationReaders = Readers<readonly Declaration[], ProjectSource>;

export type Precaution = { scope: Span; edit: Replacement };

export type Matcher = { include: readonly string[]; contains?: RegExp };

export type Language = {
  name: string;
  /** The grammar for each file extension. */
  grammars: Record<string, string>;
  /** Which files with those extensions are searched for tests. */
  matchers: readonly Matcher[];
  /** Node types whose children are statements or members. */
  blocks: readonly string[];
  /** Node types that may stand between a call and its statement. */
  wrappers?: readonly string[];
  tests: Readers<Test>;
  suites: Readers<Suite>;
  /** Whether a statement serves only the tests beside it, and so may go with the last of them. */
  isSetup(statement: Node, source: Source): boolean;
  /** Whether a node belongs to the statement below it. */
  isAttribute?(node: Node): boolean;
  declarations?: DeclarationReaders;
  /** Edits to make when a test in their scope goes, where it is unclear what that orphans. */
  precautions?(root: Node, source: ProjectSource): Precaution[];
  /** Whether a word in this node can refer to a declaration. By default, any word of code can. */
  isUse?(node: Node): boolean;
  /** The frameworks' own base classes, from which no test is inherited. */
  plainBases?: RegExp;
  /** Two files that declare a class of one name may be adding to the same class. */
  reopensClasses?: boolean;
  /** The files of a folder see each other's top-level names. */
  sharesFolder?: boolean;
  /** The runner fails on a suite or file with no tests. */
  emptySuiteFails?: boolean;
  /** Whether the build needs this file even when it is empty. */
  needsFile?(path: ProjectPath): boolean;
  /** Hides valid code that the grammar rejects. Every offset must stay the same. */
  mask?(text: string): string;
};

import type { ProjectPath } from "./ids.ts";

/** Offsets count UTF-16 code units; `end` is exclusive. */
export type Span = { start: number; end: number };

/** Encoding `text` again gives the file's exact bytes: a BOM and line ends stay in it. */
export type SourceText = { text: string; encoding: "utf8" | "latin1" };

/** The repository around a project, where pytest also finds settings and conftests. */
export type OuterFiles = {
  /** A `Project.prefix`. */
  prefix: string;
  /** For a path that starts with `../`. */
  read(path: ProjectPath): string | undefined;
};

/** The files of a working tree or of a commit. Links and submodules are not in it. */
export type SourceTree = {
  readonly paths: readonly ProjectPath[];
  has(path: ProjectPath): boolean;
  /** Undefined if the path is not in the tree, or the file is too large or not text. */
  read(path: ProjectPath): SourceText | undefined;
  /** Absent if nothing is known of a repository around the files. */
  outer?(): OuterFiles;
};

import type { PytestConfig } from "../../config/pytest-config.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import type { SourceTree } from "../../domain/source.ts";
import type { TestMap } from "../../domain/test-map.ts";
import type { Parse } from "../../languages/parser.ts";
import type { Codebase } from "../../languages/python/codebase/codebase.ts";
import { parsePythonLazily } from "../../languages/python/codebase/parse.ts";
import { createModule, type Module } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import { createResolver } from "../../languages/python/modules.ts";
import { movesOfComments } from "../compare/code-text.ts";
import { type Comparison, compareModules } from "../compare/compare.ts";

/** The Python that a map recorded, and the same as it is now. */
export type Versions = {
  before: Codebase;
  /** An unchanged file gives the very module that `before` gives. */
  after: Codebase;
  /** Every file that an import may load, as it was or as it is. */
  candidates(importer: ProjectPath, dottedName: string, level: number): ProjectPath[];
  /** Where the lines now are, of a file in which only comments and blank lines changed. */
  commentMoves(path: ProjectPath): Comparison["moves"] | undefined;
  /** Undefined if either version cannot be read or parsed. */
  compare(path: ProjectPath): (Comparison & { old: Module; next: Module }) | undefined;
};

/** `changed` is the Python files that differ from the map. */
export function openVersions(
  map: TestMap,
  changed: ReadonlySet<ProjectPath>,
  readNow: (path: ProjectPath) => string | undefined,
  config: PytestConfig,
  parse: Parse,
): Versions {
  const paths = [...new Set([...map.sources.keys(), ...changed, ...map.hashes.keys()])].filter(
    (path) => path.endsWith(".py"),
  );
  const resolver = memoize(() => createResolver(paths, config.pythonpath));
  const recordedAs = new Map<string, ProjectPath[]>();
  for (const [name, path] of map.modules)
    recordedAs.set(name, [...(recordedAs.get(name) ?? []), path]);
  const suite = new Set(map.suiteFiles);

  // The recorded names know of `sys.path` edits and editable installs; the layout knows new files.
  const candidatesFrom = memoize((importer: ProjectPath) =>
    memoize((dotted: string) => {
      const name = dotted.replace(/^\.+/, "");
      const recorded = name === dotted ? (recordedAs.get(name) ?? []) : [];
      const guessed = resolver(undefined).resolve(importer, name, dotted.length - name.length);
      const likeliest = guessed.filter((path) => recorded.includes(path));
      return [...new Set([...likeliest, ...recorded, ...guessed])];
    }),
  );
  const candidates: Versions["candidates"] = (importer, name, level) =>
    candidatesFrom(importer)(".".repeat(level) + name);
  const codebaseOf = (textOf: (path: ProjectPath) => string | undefined, reuse?: Codebase) => {
    const tree: SourceTree = {
      paths,
      has: (path) => textOf(path) !== undefined,
      read: (path) => (tree.has(path) ? { text: textOf(path) ?? "", encoding: "utf8" } : undefined),
    };
    const codebase: Codebase = {
      tree,
      config,
      module: memoize((path) => {
        if (reuse && !changed.has(path) && map.sources.has(path)) return reuse.module(path);
        const text = textOf(path);
        if (text === undefined) return undefined;
        return createModule(codebase, path, text, parsePythonLazily(parse, text));
      }),
      locate: (importer, name, level) => candidates(importer, name, level).find(tree.has),
      isTestCode: (path) => suite.has(path) || /(^|\/)conftest\.py$/.test(path),
    };
    return codebase;
  };

  const oldText = memoize((path: ProjectPath) => {
    const source = map.sources.get(path);
    return source && (source.text() ?? (changed.has(path) ? undefined : readNow(path)));
  });
  const before = codebaseOf(oldText);
  const after = codebaseOf(
    (path) => (changed.has(path) ? undefined : oldText(path)) ?? readNow(path),
    before,
  );
  const compare: Versions["compare"] = memoize((path) => {
    const [old, next] = [before.module(path), after.module(path)];
    if (!old || !next || old.problem || next.problem) return undefined;
    const comparison = compareModules(old, next);
    // A fault in a body shows only once that is read.
    for (const edit of comparison.edits) if (edit.kind === "added") descendants(edit.after);
    return old.problem || next.problem ? undefined : { old, next, ...comparison };
  });
  const commentMoves: Versions["commentMoves"] = memoize((path) => {
    const [old, next] = [before.tree.read(path), after.tree.read(path)];
    return old && next && movesOfComments(old.text, next.text);
  });
  return { before, after, candidates, commentMoves, compare };
}

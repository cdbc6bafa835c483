import type { Project } from "../config/project.ts";
import { groupBy } from "../domain/collections.ts";
import { UserError } from "../domain/errors.ts";
import { pathOf, pathPrefix, type TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { discoverTests } from "../languages/discover.ts";
import { contextHashesOf } from "../rules/context-hashes.ts";
import { readSuite, type Suite } from "../rules/suite.ts";
import { findBase } from "../select/base.ts";
import { commitTree } from "../system/trees.ts";

export type ScopeOptions = {
  tree: SourceTree;
  /** Only the tests added or edited since this tree. */
  base?: SourceTree;
  /** Only test files whose path starts with this. */
  only?: string;
};

export type AuditScope = {
  /** The whole suite. */
  files: TestFile[];
  suite: Suite;
  targets: TestId[];
  contextHashes: Map<TestId, string>;
  /** Whether a file is within `only` and, with `base`, has changed. */
  covers(path: string): boolean;
};

/** What an audit would look at. Runs no repository code. */
export async function auditScope(
  project: Project,
  { tree, base, only }: ScopeOptions,
): Promise<AuditScope> {
  const files = await discoverTests(tree, project.settings);
  const suite = await readSuite(tree, files);
  const prefix = pathPrefix(only);
  if (prefix && !files.some(({ path }) => path.startsWith(prefix))) {
    throw new UserError(
      `No test file's path starts with "${prefix}". Give --only a path from the project's root.`,
    );
  }
  const tests = base ? await touchedAmong(files, project, tree, base) : idsIn(files);
  return {
    files,
    suite,
    targets: tests.filter((id) => pathOf(id).startsWith(prefix)),
    contextHashes: contextHashesOf(suite.tests),
    covers: (path) => path.startsWith(prefix) && (!base || differs(tree, base, path)),
  };
}

/** The project as it stood where this branch left `ref`. */
export function baseTree(project: Project, ref: string): SourceTree {
  return commitTree(project.root, findBase(project.root, ref) ?? ref);
}

/** The tests that were added or edited since `base`. One that only moved is neither. */
export async function touchedAmong(
  files: readonly TestFile[],
  project: Project,
  tree: SourceTree,
  base: SourceTree,
): Promise<TestId[]> {
  const changed = files.filter(({ path }) => differs(tree, base, path));
  if (changed.length === 0) return [];
  const cases = changed.flatMap((file) => file.cases);

  // Parsing the test files that are the same on both sides would double the cost of an audit.
  const needed = new Set([
    ...changed.map(({ path }) => path),
    ...cases.flatMap(({ collectedAs = [] }) => collectedAs.map(pathOf)),
  ]);
  const same = new Set(
    files.flatMap(({ path, cases }) =>
      needed.has(path) || cases.some((each) => each.collectedAs) ? [] : path,
    ),
  );
  const view = { ...base, paths: base.paths.filter((path) => !same.has(path)) };
  const before = (await discoverTests(view, project.settings)).flatMap((file) => file.cases);

  const present = new Set(idsIn(files));
  const unchanged = new Set(before.map(({ id, hash }) => `${hash} ${id}`));
  const departed = groupBy(
    before.filter(({ id }) => !present.has(id)),
    ({ hash }) => hash,
  );
  const touched = cases.filter(
    ({ id, hash }) => !unchanged.has(`${hash} ${id}`) && !departed.get(hash)?.pop(),
  );
  return [...new Set(touched.map(({ id }) => id))];
}

function idsIn(files: readonly TestFile[]): TestId[] {
  return [...new Set(files.flatMap(({ cases }) => cases.map(({ id }) => id)))];
}

function differs(tree: SourceTree, base: SourceTree, path: string): boolean {
  return tree.read(path)?.text !== base.read(path)?.text;
}

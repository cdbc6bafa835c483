import { editUnits } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { SourceText, SourceTree } from "../domain/source.ts";
import { renderEditAdvice } from "../report/prune-text.ts";
import { workingTree } from "../system/trees.ts";
import { auditFiles } from "./audit-file.ts";
import type { ScopedSuite } from "./scoped-suite.ts";

/** A test module's text before and after an edit. It may be new, and git may ignore it. */
type TestEdit = { path: ProjectPath; before: SourceText | undefined; after: SourceText };

/** Parsing the whole suite after every edit would keep the agent waiting. */
const MOST_COMPARED_FILES = 5;
const CHECKING_LINE = /\bassert|\braises\(/;

/** Says which deletions and merges the edit has given cause for. Undefined if none. */
export async function adviseOnEdit(
  suite: ScopedSuite,
  edit: TestEdit,
): Promise<string | undefined> {
  const tree = workingTree(suite.project.root);
  const paths = [...lookalikes(suite, tree, edit), edit.path];
  const wasteWith = async (source: SourceText | undefined) =>
    (await auditFiles(suite.project, paths, withFile(tree, edit.path, source))).filter(isWaste);

  const found = await wasteWith(edit.after);
  if (found.length === 0) return undefined;
  const known = new Set((await wasteWith(edit.before)).map(({ test }) => test));
  const caused = editUnits(found)
    .filter((unit) => unit.some(({ test }) => !known.has(test)))
    .flat();
  return caused.length > 0 ? renderEditAdvice(caused) : undefined;
}

function isWaste({ action }: Finding): boolean {
  return action === "delete" || action === "merge";
}

/** The other test modules that have the most of the checks which the edit added. */
function lookalikes({ files }: ScopedSuite, tree: SourceTree, edit: TestEdit): ProjectPath[] {
  const checksOf = (source: SourceText | undefined) =>
    (source?.text.split("\n") ?? [])
      .filter((line) => CHECKING_LINE.test(line))
      .map((line) => line.replace(/[\s"']/g, ""));
  const old = new Set(checksOf(edit.before));
  const added = new Set(checksOf(edit.after).filter((line) => !old.has(line)));
  if (added.size === 0) return [];
  return files
    .filter((path) => path !== edit.path)
    .map((path) => ({
      path,
      shared: new Set(checksOf(tree.read(path)).filter((line) => added.has(line))).size,
    }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST_COMPARED_FILES)
    .map(({ path }) => path);
}

function withFile(tree: SourceTree, path: ProjectPath, source: SourceText | undefined): SourceTree {
  return {
    paths: [...tree.paths.filter((other) => other !== path), ...(source ? [path] : [])].sort(),
    has: (other) => (other === path ? source !== undefined : tree.has(other)),
    read: (other) => (other === path ? source : tree.read(other)),
  };
}

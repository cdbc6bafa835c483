import type { Project } from "../config/project.ts";
import { readPytestConfig } from "../config/pytest-config.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import type { EditPlanner } from "../domain/edit-plan.ts";
import type { Finding } from "../domain/finding.ts";
import { memoize } from "../domain/memo.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { otherLanguageEditor } from "../edit/other-languages.ts";
import { createPlanner } from "../edit/plan.ts";
import { pythonEditor } from "../edit/python/editor.ts";
import { discoverTests } from "../languages/discover.ts";
import { loadParser } from "../languages/parser.ts";
import { openCodebase } from "../languages/python/codebase/codebase.ts";
import { contextHashes } from "../rules/context-hashes.ts";
import { keptBy } from "../rules/keep.ts";

/**
 * The one source of dry runs, report diffs, suggestion blocks and commits. Runs no repository code.
 * What `known` findings relied on stays once their tests are gone, and so does what `promises` keep.
 */
export async function createEditPlanner(
  project: Project,
  tree: SourceTree,
  known: readonly Finding[] = [],
  promises: AuditReport["promises"] = [],
): Promise<EditPlanner> {
  // The audit may have been given other globs, and its findings already keep to those.
  const settings = { ...project.settings, include: [], exclude: [] };
  const files = await discoverTests(tree, settings);
  const config = readPytestConfig((path) => tree.read(path)?.text);
  const [parse, codebase] = [await loadParser("python"), await openCodebase(tree, config)];

  const editorOf = memoize((file: TestFile) => {
    const module = file.language === "python" && codebase.module(file.path);
    if (module) return pythonEditor(parse, module, file.inline);
    return otherLanguageEditor(file, tree, async (text) => {
      const read: SourceTree["read"] = (path) =>
        path === file.path ? { text, encoding: "utf8" } : tree.read(path);
      return (await discoverTests({ paths: [file.path], has: tree.has, read }, settings))[0];
    });
  });

  return createPlanner(
    {
      files,
      contextHashes: await contextHashes(tree, files),
      isKept: keptBy(settings.keep),
      history: { findings: known, promises },
    },
    editorOf,
  );
}

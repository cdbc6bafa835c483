import type { Project } from "../config/project.ts";
import type { AuditReport } from "../domain/audit-report.ts";
import { groupBy } from "../domain/collections.ts";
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
import { contextHashesOnDemand } from "../rules/context-hashes.ts";
import { usesPluginFixture } from "../rules/facts/fixtures.ts";
import { citesBugInText, hasKeepComment } from "../rules/guards-by-text.ts";
import { keptBy } from "../rules/keep.ts";
import { citesBug } from "../rules/protections.ts";
import { readSuite } from "../rules/suite.ts";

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
  const { codebase, tests } = await readSuite(tree, files);
  const parse = await loadParser("python");
  const collectedIn = groupBy(
    tests.flatMap((test) => test.sites.map(({ holder }) => ({ test, module: holder.module }))),
    ({ module }) => module,
  );

  const parsedTests = new Map(tests.map((test) => [test.case, test]));
  const editorOf = memoize((file: TestFile) => {
    const module = file.language === "python" && codebase.module(file.path);
    if (module) {
      const pluginUsers = (collectedIn.get(module) ?? []).flatMap(({ test }) =>
        usesPluginFixture(test) ? test.definition.node : [],
      );
      return pythonEditor(parse, { module, inline: file.inline ?? false, pluginUsers });
    }
    return otherLanguageEditor(file, tree, async (text) => {
      const read: SourceTree["read"] = (path) =>
        path === file.path ? { text, encoding: "utf8" } : tree.read(path);
      return (await discoverTests({ paths: [file.path], has: tree.has, read }, settings))[0];
    });
  });

  return createPlanner(
    {
      files,
      contextHashes: contextHashesOnDemand(tests),
      isKept: keptBy(settings.keep),
      hasKeepComment,
      citesBug: (file, test) => {
        const parsed = parsedTests.get(test);
        return parsed ? citesBug(parsed) : citesBugInText(file, test);
      },
      history: { findings: known, promises },
    },
    editorOf,
  );
}

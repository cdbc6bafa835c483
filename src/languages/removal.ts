import { groupBy } from "../domain/collections.ts";
import type { Replacement } from "../domain/file-edit.ts";
import type { TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestCase, TestFile } from "../domain/suite.ts";
import { bindingsOf, wordOffsets } from "./bindings.ts";
import { callerOf } from "./callers.ts";
import type { Language, Precaution } from "./definition.ts";
import { type OrphanFinder, orphanFinder } from "./orphans.ts";
import { outlineOf, type Part } from "./outline.ts";
import { type PruningRules, partsToRemove } from "./pruning.ts";
import { languageOf, withSyntax } from "./read.ts";
import { referencesIn } from "./references.ts";
import { tidy } from "./tidy.ts";
import { tieOf } from "./ties.ts";

type Removal = {
  /** In order, and never overlapping. */
  replacements: Replacement[];
  removesFile: boolean;
  /** Tests that stay in the file. */
  refused: { test: TestId; reason: string }[];
};

type Analysis = {
  whole: Part;
  testAt: Map<number, Part>;
  families: PruningRules["families"];
  orphansOf: OrphanFinder;
  precautions: Precaution[];
};

const analyses = new WeakMap<TestFile, Promise<Analysis>>();

/**
 * Deletes tests from a file in any language but Python, with the suites that this empties and the
 * imports and helpers that it orphans. `rewrites` are other edits that the caller will make.
 */
export async function spansToRemove(
  file: TestFile,
  cases: readonly TestCase[],
  tree: SourceTree,
  rewrites: readonly Replacement[] = [],
): Promise<Removal> {
  const { path, text, uneditable } = file;
  if (uneditable) {
    const refused = cases.map(({ id }) => ({ test: id, reason: uneditable }));
    return { replacements: [], removesFile: false, refused };
  }
  const language = languageOf(path);
  const deletion = ({ span }: TestCase) => ({ ...span, text: "" });
  if (!language)
    return { replacements: tidy(text, cases.map(deletion)), removesFile: false, refused: [] };

  const analysis = analyses.get(file) ?? analyse(file, language, tree);
  analyses.set(file, analysis);
  const { whole, testAt, families, orphansOf, precautions } = await analysis;

  const ids = new Map<Part, TestId>();
  const foundByPattern: Replacement[] = [];
  for (const test of cases) {
    const part = testAt.get(test.span.start);
    if (part) ids.set(part, test.id);
    else foundByPattern.push(deletion(test));
  }

  const references = referencesIn(tree)(language);
  const { going, kept } = partsToRemove(whole, [...ids.keys()], {
    families,
    emptySuiteFails: language.emptySuiteFails ?? false,
    whyStays: (part) =>
      file.inline && (part === whole || part.bases)
        ? "it holds production code too"
        : (part.stays ?? tieOf(part, { path, language, references })),
  });
  const refused = [...kept].map(([part, reason]) => ({ test: ids.get(part) as TestId, reason }));
  if (going[0] === whole)
    return { replacements: [{ ...whole.cut, text: "" }], removesFile: true, refused };

  const cuts = [
    ...foundByPattern,
    ...going.map(({ cut, leaves = "" }) => ({ ...cut, text: leaves })),
  ];
  const orphans = orphansOf([...cuts, ...rewrites]);
  const guards = precautions
    .filter(({ scope }) => cuts.some(({ start }) => scope.start <= start && start < scope.end))
    .map(({ edit }) => edit);
  return {
    replacements: tidy(text, [...cuts, ...orphans, ...guards]),
    removesFile: false,
    refused,
  };
}

function analyse(file: TestFile, language: Language, tree: SourceTree): Promise<Analysis> {
  return withSyntax(language, file, (root) => {
    const source = { ...file, tree };
    const outline = outlineOf(root, language, file);
    const offsets = wordOffsets(file.text);
    const parts = [outline.file];
    for (const part of parts) {
      for (const child of part.children) parts.push(child);
      const line = callerOf(part, root, file.text, offsets);
      if (line) part.stays ??= `line ${line} refers to it`;
    }
    return {
      whole: outline.file,
      families: groupBy(outline.tests, (test) => test.family),
      orphansOf: orphanFinder(bindingsOf(root, language, source, offsets, outline.tests)),
      precautions: language.precautions?.(root, source) ?? [],
      testAt: new Map(outline.tests.map((test) => [test.span.start, test])),
    };
  });
}

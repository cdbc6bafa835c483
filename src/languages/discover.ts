import type { LanguageSetting, Settings } from "../config/schema.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { memoize, memoizeWeakly } from "../domain/memo.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { findByPattern } from "./by-pattern.ts";
import { casesOf } from "./cases.ts";
import type { Language, Matcher, Source } from "./definition.ts";
import { globMatcher } from "./globs.ts";
import { firstOffset } from "./lines.ts";
import { commentsAbove, outlineOf } from "./outline.ts";
import { isForeign, isGenerated, isSample, looksLikeTests } from "./own-files.ts";
import { pytestConfigOf } from "./python/codebase/codebase.ts";
import { discoverPytest } from "./python/discover.ts";
import { LANGUAGES, languageOf, syntaxProblem, withSyntax } from "./read.ts";

const BUILT_IN = ["python", ...LANGUAGES.map(({ name }) => name)];

/** Any other file that holds tests is taken to hold production code too. */
const NAMED_FOR_TESTS =
  /(?<![a-z])(unit)?(test(s|ing)?|specs?|e2e|it|cy)(?![a-z])|(Test|Spec|Suite)s?(?![a-z])|IT\./;

type DiscoverySettings = Pick<Settings, "include" | "exclude" | "languages" | "extraLanguages">;

/** The project's own tests in every language, sorted by path. Runs no code. */
export async function discoverTests(
  tree: SourceTree,
  settings: DiscoverySettings,
): Promise<TestFile[]> {
  const isIncluded = settings.include.length > 0 ? globMatcher(settings.include) : () => true;
  const isExcluded = globMatcher(settings.exclude);
  const counts = (path: ProjectPath) =>
    isIncluded(path) && !isExcluded(path) && !isForeign(path, tree);
  const paths = tree.paths.filter(counts);

  const files = new Map<ProjectPath, TestFile>();
  const add = (found: readonly TestFile[]) => {
    for (const file of found) {
      if (counts(file.path) && !files.has(file.path)) files.set(file.path, file);
    }
  };
  for (const setting of [...settings.extraLanguages, ...(settings.languages ?? [])])
    add(await discoverConfigured(tree, paths, setting));
  if (!settings.languages) add(await discoverBuiltIn(tree, paths));
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function discoverBuiltIn(tree: SourceTree, paths: readonly ProjectPath[]) {
  // Python goes first, since the other grammars change how V8 compiles it.
  const files = paths.some(isPython) ? await discoverPython(tree) : [];
  for (const language of LANGUAGES) {
    const own = paths.filter((path) => languageOf(path) === language && !isSample(path));
    for (const source of matching(tree, own, language.matchers)) {
      const file = isGenerated(source.text) ? undefined : await parsedFiles(tree)(source.path);
      // A syntax error can hide every test, and the audit should say so.
      if (file?.cases.length || (file?.uneditable && looksLikeTests(file.text))) files.push(file);
    }
  }
  return files;
}

/** A file is read by its syntax unless the setting describes a language of its own. */
async function discoverConfigured(
  tree: SourceTree,
  paths: readonly ProjectPath[],
  setting: LanguageSetting,
): Promise<TestFile[]> {
  const matchers = setting.matchers.map(({ include, contains, inline }) => ({
    inline,
    include: [include].flat(),
    contains: contains === undefined ? undefined : new RegExp(contains, "m"),
  }));
  const bySyntax = setting.caseStart === undefined || BUILT_IN.includes(setting.name);
  const sources = matching(tree, paths, matchers);
  const python = new Set(
    sources.map(({ path }) => path).filter((path) => bySyntax && isPython(path)),
  );
  const files = python.size > 0 ? await discoverPython(tree, [...python]) : [];

  for (const source of sources.filter(({ path }) => !python.has(path))) {
    const parsed = await parsedFiles(tree)(source.path);
    if (parsed?.cases.length && bySyntax) files.push(parsed);
    else {
      const { found, problem } = findByPattern(source.text, setting);
      const uneditable = parsed?.uneditable ?? problem;
      files.push({ ...source, language: setting.name, cases: casesOf(source, found), uneditable });
    }
  }
  const marked = matchers.filter(({ inline }) => inline);
  const inline = new Set(matching(tree, paths, marked).map(({ path }) => path));
  return files
    .filter((file) => file.cases.length > 0)
    .map((file) => (inline.has(file.path) ? { ...file, inline: true } : file));
}

function isPython(path: ProjectPath): boolean {
  return path.endsWith(".py");
}

function discoverPython(tree: SourceTree, only?: readonly ProjectPath[]): Promise<TestFile[]> {
  return discoverPytest(tree, pytestConfigOf(tree), only);
}

function matching(tree: SourceTree, paths: readonly ProjectPath[], matchers: readonly Matcher[]) {
  const tests =
    paths.length > 0 ? matchers.map((one) => ({ ...one, covers: globMatcher(one.include) })) : [];
  return paths.flatMap((path): Source[] => {
    const covering = tests.filter(({ covers }) => covers(path));
    const text = covering.length > 0 ? tree.read(path)?.text : undefined;
    if (text === undefined) return [];
    const content = text.slice(firstOffset(text));
    return covering.some(({ contains }) => contains?.test(content) ?? true) ? [{ path, text }] : [];
  });
}

/** An audit discovers the same tree to plan, to store and to preview. */
const parsedFiles = memoizeWeakly((tree: SourceTree) =>
  memoize((path: ProjectPath) => {
    const language = languageOf(path);
    return language && readBySyntax({ path, text: tree.read(path)?.text ?? "" }, language);
  }),
);

function readBySyntax(source: Source, language: Language): Promise<TestFile> {
  return withSyntax(language, source, (root) => {
    const { tests, problem } = outlineOf(root, language, source);
    const found = tests.map((test) => ({
      name: test.names.join("::"),
      span: test.span,
      commentsAbove: commentsAbove(test, source),
    }));
    const uneditable = problem ?? syntaxProblem(root);
    const file = { ...source, language: language.name, cases: casesOf(source, found), uneditable };
    return NAMED_FOR_TESTS.test(source.path) ? file : { ...file, inline: true };
  });
}

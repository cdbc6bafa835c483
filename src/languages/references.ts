import { basename, extname } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import { memoize, memoizeWeakly } from "../domain/memo.ts";
import { anyOf } from "../domain/patterns.ts";
import type { SourceTree } from "../domain/source.ts";
import type { Language } from "./definition.ts";
import { globMatcher } from "./globs.ts";
import { isForeign, looksLikeTests } from "./own-files.ts";
import { languageOf } from "./read.ts";
import { wordsIn } from "./syntax.ts";

const BUILD_FILE = anyOf([
  /(?:^|\/)(?:package\.json|Cargo\.toml|pom\.xml|Makefile|Rakefile|BUILD(?:\.bazel)?)$/,
  /(?:^|\/)(?:testng|phpunit)[^/]*\.xml[^/]*$/,
  /\.(?:csproj|pbxproj|gradle|gradle\.kts|gemspec|rockspec|sbt)$/,
]);
const LOADING_LINE = /\b(?:mod|import|from|require\w*|include\w*|part|dofile)\b/;

/** File names, quoted names and Rust's `mod name;`. */
const LISTED_NAME = /(?<![\w.-])[\w-]+(?:\.[\w-]+)+|(?<=["'/])[\w-]+(?=["'])|(?<=\bmod )\w+(?=;)/g;

/** A class's name, and the rest of its header. */
const CLASS_HEADER =
  /^[\w \t\uFEFF]*?\b(?:class|trait|interface) +(?:\w+::)*(\w+)((?:\s+(?:extends|implements|with)\b|.){0,300})/gm;

type Index = (key: string) => ReadonlySet<ProjectPath>;

/** What the rest of a project says about one language's test files. */
export type References = {
  /** The test files in which a word stands. */
  filesWith: Index;
  /** The files that declare a class of this name. */
  declaring: Index;
  /** The build file or module that names this file. */
  listerOf(path: ProjectPath): ProjectPath | undefined;
  /** The files that declare a class and all above it. An unknown class may hold tests. */
  ancestryOf(className: string): { files: ProjectPath[]; mayHoldTests: boolean };
};

/** Reads nothing until it is asked. */
export const referencesIn = memoizeWeakly((tree: SourceTree) =>
  memoize((language: Language) => createReferences(tree, language)),
);

function createReferences(tree: SourceTree, language: Language): References {
  const isCandidate = globMatcher(language.matchers.flatMap(({ include }) => include));
  const isSource = (path: ProjectPath) => languageOf(path) === language;
  const isTestSource = (path: ProjectPath) => isSource(path) && isCandidate(path);
  const textOf = (path: ProjectPath) => tree.read(path)?.text ?? "";

  const listed = lazyIndex(tree, (path) => BUILD_FILE.test(path), namesIn);
  const loaded = lazyIndex(tree, isTestSource, (text) =>
    text.split("\n").flatMap((line) => (LOADING_LINE.test(line) ? namesIn(line) : [])),
  );
  const declaring = lazyIndex(tree, isSource, (text) => headersIn(text).map(({ name }) => name));

  const lookUp = memoize((className: string) => {
    const texts = [...declaring(className)].map(textOf);
    const isUnknown = texts.length === 0 && !language.plainBases?.test(className);
    const headers = texts.flatMap(headersIn).filter(({ name }) => name === className);
    return {
      mayHoldTests: isUnknown || texts.some(looksLikeTests),
      bases: headers.flatMap(({ bases }) => bases),
    };
  });

  return {
    declaring,
    filesWith: lazyIndex(tree, isTestSource, wordsIn),
    listerOf(path) {
      const [name, stem] = [basename(path), basename(path, extname(path))];
      // A bare stem is too common a word to count, unless it says "test" or is a Rust module.
      const names = /[._-](?:test|spec)|\.rs$/i.test(name) ? [name, stem] : [name];
      return names.flatMap((one) => [...listed(one), ...loaded(one)]).find((by) => by !== path);
    },
    ancestryOf: memoize((className: string) => {
      const lineage = new Set([className]);
      for (const name of lineage) for (const base of lookUp(name).bases) lineage.add(base);
      return {
        files: [...lineage].flatMap((name) => [...declaring(name)]),
        mayHoldTests: [...lineage].some((name) => lookUp(name).mayHoldTests),
      };
    }),
  };
}

function namesIn(text: string): string[] {
  return text.match(LISTED_NAME) ?? [];
}

function headersIn(text: string): { name: string; bases: string[] }[] {
  return Array.from(text.matchAll(CLASS_HEADER), ([, name = "", rest = ""]) => ({
    name,
    bases: rest.match(/\b[A-Z]\w+\b(?![.\\]|::)/g) ?? [],
  }));
}

function lazyIndex(
  tree: SourceTree,
  counts: (path: ProjectPath) => boolean,
  keysIn: (text: string) => string[],
): Index {
  let index: Map<string, Set<ProjectPath>> | undefined;
  return (key) => {
    if (!index) {
      index = new Map();
      for (const path of tree.paths.filter((one) => counts(one) && !isForeign(one, tree))) {
        for (const found of keysIn(tree.read(path)?.text ?? ""))
          index.set(found, (index.get(found) ?? new Set()).add(path));
      }
    }
    return index.get(key) ?? new Set();
  };
}

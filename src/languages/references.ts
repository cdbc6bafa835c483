import { basename, extname } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import type { Language } from "./definition.ts";
import { globMatcher } from "./globs.ts";
import { isForeign } from "./own-files.ts";
import { languageOf } from "./read.ts";
import { wordsIn } from "./syntax.ts";

const BUILD_FILE =
  /(?:^|\/)(?:package\.json|Cargo\.toml|pom\.xml|(?:testng|phpunit)[^/]*\.xml[^/]*|Makefile|Rakefile|BUILD(?:\.bazel)?|[^/]*\.(?:csproj|pbxproj|gradle|gradle\.kts|gemspec|rockspec|sbt))$/;

/** File names, quoted names and Rust's `mod name;`. */
const LISTED_NAME = /(?<![\w.-])[\w-]+(?:\.[\w-]+)+|(?<=["'])[\w-]+(?=["'])|(?<=\bmod )\w+(?=;)/g;

/** What the rest of a project says about one language's test files. */
export type References = {
  /** The test files in which a word stands. */
  filesWith(word: string): readonly ProjectPath[];
  /** The build file or module that names this file. */
  listerOf(path: ProjectPath): ProjectPath | undefined;
};

const known = new WeakMap<SourceTree, Map<Language, References>>();

/** Reads nothing until it is asked, and each file at most once. */
export function referencesIn(tree: SourceTree, language: Language): References {
  const byLanguage = known.get(tree) ?? new Map<Language, References>();
  const references = byLanguage.get(language) ?? createReferences(tree, language);
  known.set(tree, byLanguage.set(language, references));
  return references;
}

function createReferences(tree: SourceTree, language: Language): References {
  const isCandidate = globMatcher(language.matchers.flatMap(({ include }) => include));
  const isSource = (path: ProjectPath) => languageOf(path) === language && isCandidate(path);
  const words = lazyIndex(tree, isSource, wordsIn);
  const listed = lazyIndex(tree, (path) => BUILD_FILE.test(path), namesIn);
  const loaded = lazyIndex(tree, isSource, (text) =>
    namesIn(text.match(/^.*\b(?:mod|import|require\w*|include\w*|part|dofile)\b.*$/gm)?.join("\n")),
  );

  return {
    filesWith: words,
    listerOf(path) {
      const [name, stem] = [basename(path), basename(path, extname(path))];
      // A bare stem is too common a word to count, unless it says "test" or is a Rust module.
      const names = /[._-](?:test|spec)|\.rs$/i.test(name) ? [name, stem] : [name];
      return names.flatMap((one) => [...listed(one), ...loaded(one)]).find((by) => by !== path);
    },
  };
}

function namesIn(text = ""): string[] {
  return text.match(LISTED_NAME) ?? [];
}

function lazyIndex(
  tree: SourceTree,
  counts: (path: ProjectPath) => boolean,
  keysIn: (text: string) => string[],
): (key: string) => readonly ProjectPath[] {
  let index: Map<string, ProjectPath[]> | undefined;
  return (key) => {
    if (!index) {
      index = new Map();
      for (const path of tree.paths.filter((one) => counts(one) && !isForeign(one, tree))) {
        for (const found of new Set(keysIn(tree.read(path)?.text ?? ""))) {
          if (!index.get(found)?.push(path)) index.set(found, [path]);
        }
      }
    }
    return index.get(key) ?? [];
  };
}

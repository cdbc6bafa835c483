import { append } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import { spanAt } from "../../domain/spans.ts";
import { idleSpansOf } from "./idle-text.ts";

export type WordHits = { path: ProjectPath; text: string; offsets: number[] };

/** Decides from the text alone whether an occurrence is worth parsing its file for. */
export type Sieve = (path: ProjectPath, text: string, offset: number) => boolean;

export type WordSearch = (word: string, sieve?: Sieve) => WordHits[];

const WORD = /[\w\u0080-\ufefe\uff00-\uffff]+/g;
const WORD_CHARACTER = /[\w\u0080-\ufefe\uff00-\uffff]/;
/** Scanning every vocabulary for one word is quick. An index pays off only once many are asked for. */
const SEARCHES_BEFORE_INDEX = 100;

/** The distinct words outside comments and docstrings, each between two spaces. */
export function vocabularyOf(text: string): string {
  const pieces: string[] = [];
  let from = 0;
  for (const { start, end } of idleSpansOf(text)) {
    pieces.push(text.slice(from, start));
    from = end;
  }
  const words = [...pieces, text.slice(from)].join(" ").match(WORD);
  return ` ${[...new Set(words)].join(" ")} `;
}

/** Finds whole words outside comments and docstrings, so that only the files which hold one need be parsed. */
export function createWordSearch(
  readVocabularies: () => ReadonlyMap<ProjectPath, string>,
  textOf: (path: ProjectPath) => string,
): WordSearch {
  const vocabularies = memoize(() => [...readVocabularies()]);
  const index = memoize(() => indexOf(vocabularies(undefined)));
  const idleSpans = memoize((path: ProjectPath) => idleSpansOf(textOf(path)));
  let searches = 0;
  const holdersOf = (word: string) => {
    if (++searches > SEARCHES_BEFORE_INDEX) return index(undefined).get(word) ?? [];
    const spaced = ` ${word} `;
    return vocabularies(undefined)
      .filter(([, words]) => words.includes(spaced))
      .map(([path]) => path);
  };
  const occurrencesOf = memoize((word: string) =>
    holdersOf(word).map((path) => ({ path, offsets: offsetsOf(word, textOf(path)) })),
  );
  return (word, sieve = () => true) =>
    occurrencesOf(word).flatMap(({ path, offsets: all }) => {
      const text = textOf(path);
      const offsets = all.filter((at) => sieve(path, text, at) && !spanAt(idleSpans(path), at));
      return offsets.length > 0 ? { path, text, offsets } : [];
    });
}

export function offsetsOf(word: string, text: string): number[] {
  const offsets: number[] = [];
  for (
    let at = word ? text.indexOf(word) : -1;
    at >= 0;
    at = text.indexOf(word, at + word.length)
  ) {
    const touching = text.charAt(at - 1) + text.charAt(at + word.length);
    if (!WORD_CHARACTER.test(touching)) offsets.push(at);
  }
  return offsets;
}

export function lineAround(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset) + 1, text.indexOf("\n", offset) >>> 0);
}

function indexOf(vocabularies: Iterable<[ProjectPath, string]>): Map<string, ProjectPath[]> {
  const index = new Map<string, ProjectPath[]>();
  for (const [path, words] of vocabularies)
    for (const word of words.split(" ")) append(index, word, path);
  return index;
}

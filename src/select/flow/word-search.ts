import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import { spanAt } from "../../domain/spans.ts";
import { idleSpansOf } from "./idle-text.ts";

export type WordHits = { path: ProjectPath; text: string; offsets: number[] };

const WORD = /[\w\u0080-\uffff]+/g;
const WORD_CHARACTER = /[\w\u0080-\ufefe\uff00-\uffff]/;
/** Scanning all text for one word is quick. An index pays off only once many are asked for. */
const SEARCHES_BEFORE_INDEX = 30;

/** Finds whole words outside comments and docstrings, so that only the files which hold one need be parsed. */
export function createWordSearch(
  readTexts: () => ReadonlyMap<ProjectPath, string>,
): (word: string) => WordHits[] {
  let texts: ReadonlyMap<ProjectPath, string> | undefined;
  let index: Map<string, ProjectPath[]> | undefined;
  let searches = 0;
  const idleSpans = memoize((path: ProjectPath) => idleSpansOf(texts?.get(path) ?? ""));
  return memoize((word) => {
    texts ??= readTexts();
    if (++searches > SEARCHES_BEFORE_INDEX) index ??= indexOf(texts);
    const hits: WordHits[] = [];
    for (const path of index ? (index.get(word) ?? []) : texts.keys()) {
      const text = texts.get(path) ?? "";
      const offsets = offsetsOf(word, text).filter((at) => !spanAt(idleSpans(path), at));
      if (offsets.length > 0) hits.push({ path, text, offsets });
    }
    return hits;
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

function indexOf(texts: ReadonlyMap<ProjectPath, string>): Map<string, ProjectPath[]> {
  const index = new Map<string, ProjectPath[]>();
  for (const [path, text] of texts) {
    for (const word of new Set(text.replace(/^\uFEFF/, "").match(WORD))) {
      const paths = index.get(word);
      if (paths) paths.push(path);
      else index.set(word, [path]);
    }
  }
  return index;
}

import { append } from "../domain/collections.ts";
import type { Replacement } from "../domain/file-edit.ts";
import type { Span } from "../domain/source.ts";
import type { Binding, Holder, Site } from "./bindings.ts";
import { wordsIn } from "./syntax.ts";

/** Gives the edits that remove what only the replaced code read, then what only that read, and so on. */
export type OrphanFinder = (replaced: readonly Replacement[]) => Replacement[];

export function orphanFinder(bindings: readonly Binding[]): OrphanFinder {
  const readers = new Map<number, Binding[]>();
  for (const binding of bindings) {
    for (const at of binding.reads) append(readers, at, binding);
  }

  return (replaced) => {
    const newCode = replaced.map(({ text }) => text).join(" ");
    const newWords = new Set(wordsIn(newCode).concat(newCode.match(/[\w$]+/g) ?? []));
    const removed: Span[] = [...replaced];
    const lostReads = new Map<Binding, Set<number>>();
    const retired = new Map<Holder, number>();
    const substitutes: Replacement[] = [];
    const isEmpty = (holder?: Holder) =>
      holder !== undefined && retired.get(holder) === holder.names;

    function retire({ holder, instead }: Site): void {
      if (instead) substitutes.push(instead);
      for (let above = holder; above; above = above.parent) {
        retired.set(above, (retired.get(above) ?? 0) + 1);
        if (isEmpty(above)) removed.push(above.span);
      }
    }

    function loseRead(binding: Binding, at: number): void {
      const lost = lostReads.get(binding) ?? new Set();
      if (lost.has(at)) return;
      lostReads.set(binding, lost.add(at));
      if (lost.size === binding.reads.length && !binding.words.some((word) => newWords.has(word)))
        binding.sites.forEach(retire);
    }

    for (const { start, end } of removed) {
      for (let at = start; at < end; at++) {
        for (const binding of readers.get(at) ?? []) loseRead(binding, at);
      }
    }
    const emptied = [...retired.keys()].filter((held) => isEmpty(held) && !isEmpty(held.parent));
    return [...substitutes, ...withCommas(emptied).map((span) => ({ ...span, text: "" }))];
  };
}

function withCommas(items: readonly Holder[]): Span[] {
  const commas = items.flatMap((item) => item.commas.after ?? []);
  const taken = new Set(commas.map(({ start }) => start));
  // A list that loses its last item must not end in a comma.
  const dangling = items.flatMap(
    (item) => item.commas.before.findLast(({ start }) => !taken.has(start)) ?? [],
  );
  return [...items.map(({ span }) => span), ...commas, ...dangling];
}

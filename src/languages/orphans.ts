import type { Replacement } from "../domain/file-edit.ts";
import type { Binding, Holder, Site } from "./bindings.ts";
import { wordsIn } from "./syntax.ts";

/** Edits that remove what only the replaced code read, then what only that read, and so on. */
export function orphanEdits(
  text: string,
  bindings: readonly Binding[],
  replaced: readonly Replacement[],
): Replacement[] {
  const gone = new Uint8Array(text.length);
  for (const { start, end } of replaced) gone.fill(1, start, end);
  const newWords = new Set(replaced.flatMap((replacement) => wordsIn(replacement.text)));
  const living = new Set(bindings.filter(({ words }) => !words.some((word) => newWords.has(word))));

  const edits: Replacement[] = [];
  const retired = new Map<Holder, number>();
  const isEmpty = (holder?: Holder) => holder !== undefined && retired.get(holder) === holder.names;

  function retire({ at, holder, instead }: Site): void {
    if (gone[at]) return;
    if (instead) edits.push(instead);
    for (let above = holder; above; above = above.parent) {
      retired.set(above, (retired.get(above) ?? 0) + 1);
      if (isEmpty(above)) gone.fill(1, above.span.start, above.span.end);
    }
  }

  for (let count = -1; count !== living.size; ) {
    count = living.size;
    for (const binding of living) {
      if (!binding.reads.every((at) => gone[at])) continue;
      living.delete(binding);
      binding.sites.forEach(retire);
    }
  }

  const emptied = [...retired.keys()].filter((held) => isEmpty(held) && !isEmpty(held.parent));
  const commas = emptied.flatMap((held) => held.commas.after ?? []);
  const taken = new Set(commas.map(({ start }) => start));
  // A list that loses its last item must not end in a comma.
  const dangling = emptied.flatMap(
    (held) => held.commas.before.findLast(({ start }) => !taken.has(start)) ?? [],
  );
  const cuts = [...emptied.map(({ span }) => span), ...commas, ...dangling];
  return [...edits, ...cuts.map((span) => ({ ...span, text: "" }))];
}

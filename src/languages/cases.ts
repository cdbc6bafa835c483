import { lineFinder } from "../domain/lines.ts";
import type { TestCase } from "../domain/suite.ts";
import { contentHash } from "../system/hash.ts";
import type { Source } from "./definition.ts";

export type NamedSpan = Pick<TestCase, "name" | "span" | "commentsAbove">;

/** `found` is in source order. A repeated name gets ` #2`, ` #3` and so on. */
export function casesOf({ path, text }: Source, found: readonly NamedSpan[]): TestCase[] {
  const taken = new Set(found.map(({ name }) => name));
  const counts = new Map<string, number>();
  const lineAt = lineFinder(text);

  return found.map(({ name: written, span, commentsAbove }) => {
    let count = (counts.get(written) ?? 0) + 1;
    while (count > 1 && taken.has(`${written} #${count}`)) count++;
    counts.set(written, count);
    const name = count === 1 ? written : `${written} #${count}`;
    return {
      id: `${path}::${name}`,
      name,
      startLine: lineAt(span.start),
      endLine: lineAt(span.end),
      span,
      hash: contentHash(dedent(text.slice(span.start, span.end))),
      commentsAbove,
    };
  });
}

function dedent(code: string): string {
  const [first, ...rest] = code.split(/\r?\n/);
  const margin = rest
    .map((line) => line.search(/\S/))
    .reduce((least, indent) => (indent < 0 ? least : Math.min(least, indent)), code.length);
  return [first, ...rest.map((line) => line.slice(margin))].join("\n");
}

import { append } from "../domain/collections.ts";
import type { Replacement } from "../domain/file-edit.ts";
import type { Span } from "../domain/source.ts";
import type { Declaration, Language, ProjectSource } from "./definition.ts";
import type { Node } from "./parser.ts";
import { extentOf } from "./statements.ts";
import { isComment, readable, spanOf, WORD } from "./syntax.ts";

/** A statement, or a piece of one, that goes when all the names in it do. */
export type Holder = {
  span: Span;
  names: number;
  parent?: Holder;
  /** In a list: the comma after it or, for the last item, all the commas before it. */
  commas: { after?: Span; before: readonly Span[] };
};

export type Site = { at: number; holder?: Holder; instead?: Replacement };

/** An import, helper or variable that can be removed, with the offsets of the code that reads it. */
export type Binding = { words: readonly string[]; sites: Site[]; reads: number[] };

type Scoped = { scope: Span; binding: Binding };

export function wordOffsets(text: string): Map<string, number[]> {
  const offsets = new Map<string, number[]>();
  for (const { 0: word, index } of text.matchAll(WORD)) append(offsets, word, index);
  // `$` is a letter in JavaScript, and starts an interpolation elsewhere.
  for (const { 0: word, index } of text.matchAll(/(?<![\w$])\w*\$[\w$]*/g))
    append(offsets, word, index);
  return offsets;
}

export function bindingsOf(
  root: Node,
  language: Language,
  source: ProjectSource,
  offsets: ReadonlyMap<string, readonly number[]>,
  tests: readonly { span: Span }[],
): Binding[] {
  // A test that stays is never touched, so what it declares only hides other names.
  const inTest = new Uint8Array(source.text.length);
  for (const { span } of tests) inTest.fill(1, span.start, span.end);
  const siteOf = siteReader(language, source.text);
  const scopes = new Map<string, Scoped[]>();
  const assignments = new Map<number, Site>();
  const nameOffsets = new Set<number>();
  const bindings: Binding[] = [];

  for (const { read } of readable(root, language.declarations ?? {}, source)) {
    for (const declaration of read() ?? []) {
      const { name, scope, words = [name.text] } = declaration;
      const site = inTest[name.startIndex] ? { at: name.startIndex } : siteOf(declaration);
      if (!scope) {
        if (!inTest[site.at]) assignments.set(site.at, site);
        continue;
      }
      const binding = { words, sites: [site], reads: [] };
      bindings.push(binding);
      nameOffsets.add(site.at);
      for (const word of words) append(scopes, word, { scope, binding });
    }
  }

  const isUse = language.isUse ?? isCodeOrDoc;
  for (const [word, candidates] of scopes) {
    if (!candidates.some(({ binding }) => isRemovable(binding))) continue;
    for (const [at, binding] of resolve(offsets.get(word) ?? [], candidates)) {
      const assignment = assignments.get(at);
      if (assignment) binding.sites.push(assignment);
      else if (!nameOffsets.has(at) && isRemovable(binding)) {
        if (isUse(root.descendantForIndex(at, at + word.length) ?? root)) binding.reads.push(at);
      }
    }
  }
  return bindings
    .filter(isRemovable)
    .map((binding) => ({ ...binding, reads: binding.reads.filter((at) => !isInside(binding, at)) }))
    .filter(({ reads }) => reads.length > 0);
}

/** Documentation names types, and a string can interpolate a name. */
function isCodeOrDoc(node: Node): boolean {
  if (isComment(node)) return /^\/(?:\*\*|\/\/)/.test(node.text);
  return !/string|quoted/.test(node.type) || /[{$]/.test(node.parent?.text ?? "");
}

function isRemovable({ sites }: Binding): boolean {
  return sites.every((site) => site.holder ?? site.instead);
}

/** A helper that only calls itself is unused, and so is a name that its own import repeats. */
function isInside({ sites }: Binding, at: number): boolean {
  return sites.some(({ holder }) => {
    let own = holder;
    while (own?.parent?.names === 1) own = own.parent;
    return own !== undefined && own.span.start <= at && at < own.span.end;
  });
}

/** Pairs each offset with the bindings of the innermost scope around it. */
function* resolve(offsets: readonly number[], candidates: readonly Scoped[]) {
  const waiting = candidates.toSorted(
    (a, b) => b.scope.start - a.scope.start || a.scope.end - b.scope.end,
  );
  const open: Scoped[] = [];
  for (const at of offsets) {
    while ((waiting.at(-1)?.scope.start ?? at + 1) <= at) open.push(...waiting.splice(-1));
    while ((open.at(-1)?.scope.end ?? at + 1) <= at) open.pop();
    const innermost = open.at(-1)?.scope;
    // Overloads and clauses declare one name several times in the same scope.
    for (let index = open.length - 1; index >= 0; index--) {
      const { scope, binding } = open[index] as Scoped;
      if (scope.start !== innermost?.start || scope.end !== innermost.end) break;
      yield [at, binding] as const;
    }
  }
}

function siteReader(language: Language, text: string): (declaration: Declaration) => Site {
  const holders = new Map<number, Holder>();

  function hold(node: Node, statement: Node): Holder {
    const parent = node.id === statement.id ? undefined : hold(node.parent ?? statement, statement);
    const holder = holders.get(node.id) ?? {
      span: parent ? spanOf(node) : extentOf(node, language, text).cut,
      commas: parent ? commasAround(node) : { before: [] },
      names: 0,
      parent,
    };
    holder.names++;
    holders.set(node.id, holder);
    return holder;
  }

  return ({ name, statement, instead }) => {
    const holder = statement && hold(name, statement);
    return instead ? { at: name.startIndex, instead } : { at: name.startIndex, holder };
  };
}

function commasAround(item: Node): Holder["commas"] {
  let next = item.nextSibling;
  while (next && isComment(next)) next = next.nextSibling;
  if (next?.type === ",") return { after: separator(next), before: [] };
  const commas = item.parent?.children.filter((child) => child.type === ",") ?? [];
  return { before: commas.filter((comma) => comma.startIndex < item.startIndex).map(separator) };
}

/** A comma that leads its line goes with the line break before it. */
function separator(comma: Node): Span {
  const { previousSibling: before, nextSibling: after } = comma;
  const leads = before && !isComment(before) && before.endPosition.row < comma.startPosition.row;
  return leads && after ? { start: before.endIndex, end: after.startIndex } : spanOf(comma);
}

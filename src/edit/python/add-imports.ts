import { groupBy } from "../../domain/collections.ts";
import type { Replacement } from "../../domain/file-edit.ts";
import { firstOffset, lineAround, lineEndAt, linesAbove } from "../../languages/lines.ts";
import { doesNothing } from "../../languages/python/codebase/definitions.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import { extentOf } from "../../languages/python/extent.ts";
import { STANDARD_LIBRARY } from "../../languages/python/standard-library.ts";
import { filesOf, type ImportItem, itemsOf } from "./import-items.ts";

/** A statement that stays, or a new one. isort orders by `section`, then by `key`. */
type Entry = { section: number; key: string; text?: string; node?: Syntax };

/** Whether the module binds the item's name to the same thing, to another, or not at all. */
export function presenceOf(module: Module, item: ImportItem): "same" | "other" | "absent" {
  const bindings = module.scope.names.get(item.binds) ?? [];
  const bound = bindings.flatMap(({ node }) => itemsOf(node));
  if (bound.some((other) => textOf(other) === textOf(item))) return "same";
  // `import os.path` and `import os` bind the same module.
  const isPackage = ({ member, alias }: ImportItem) => !member && !alias;
  const isCompatible = ({ node }: { node: Syntax }) =>
    isPackage(item) &&
    itemsOf(node).some((other) => other.binds === item.binds && isPackage(other));
  return bindings.every(isCompatible) ? "absent" : "other";
}

/** Puts each new import among the module's leading ones, where isort would. */
export function addImports(
  module: Module,
  items: readonly ImportItem[],
  removed: ReadonlySet<Syntax>,
): Replacement[] {
  const fresh = [...new Map(items.map((item) => [textOf(item), item]))]
    .map(([text, item]): Entry => ({ ...placeOf(module, item), text }))
    .sort(compare);
  if (fresh.length === 0) return [];
  const statements = module.root.children;
  const firstDefinition = statements.findIndex(({ type }) => type.endsWith("_definition"));
  const leading = statements.slice(0, firstDefinition < 0 ? undefined : firstDefinition);
  const kept = leading
    .filter((node) => /import_/.test(node.type) && !removed.has(node))
    .map((node): Entry => ({ ...placeOf(module, itemsOf(node)[0]), node }));
  const eol = lineEndAt(module.text, 0);
  if (kept.length === 0) return [firstImports(module, joined(fresh, eol), eol)];

  const anchorOf = (entry: Entry): Entry => {
    const above = kept.findLast((other) => compare(other, entry) <= 0);
    const below = kept.find((other) => compare(other, entry) > 0);
    const joinsBelow = below?.section === entry.section && above?.section !== entry.section;
    return ((joinsBelow ? below : above) ?? below) as Entry;
  };
  return [...groupBy(fresh, anchorOf)].flatMap(([anchor, entries]) => {
    const before = entries.filter((entry) => compare(entry, anchor) < 0);
    const after = entries.filter((entry) => compare(entry, anchor) >= 0);
    const node = anchor.node as Syntax;
    const { start, end } = extentOf(module, node);
    return [
      { start, end: start, text: joined([...before, anchor], eol) },
      { start: end, end, text: joined([anchor, ...after], eol) },
    ].filter(({ text }) => text !== "");
  });
}

function firstImports(module: Module, lines: string, eol: string): Replacement {
  const { text, root } = module;
  const [first = root] = root.children;
  if (doesNothing(first)) {
    const { end } = lineAround(text, first.end - 1);
    return { start: end, end, text: eol + lines };
  }
  const { start } = extentOf(module, first);
  const [above] = linesAbove(text, start);
  const isOpening = start === firstOffset(text) || !above?.text.trim();
  return { start, end: start, text: (isOpening ? "" : eol) + lines + eol + eol };
}

/** The new entries' lines, with a blank one wherever the section changes. */
function joined(entries: readonly Entry[], eol: string): string {
  return entries
    .map(({ section, text }, index) => {
      const gap = index > 0 && entries[index - 1]?.section !== section ? eol : "";
      return gap + (text ? text + eol : "");
    })
    .join("");
}

/** `item` is undefined for `from __future__ import`. */
function placeOf(module: Module, item: ImportItem | undefined): Entry {
  if (!item) return { section: 0, key: "" };
  const key = `${item.member ? "from" : ""} ${item.module.toLowerCase()}`;
  if (item.level > 0) return { section: 4, key };
  if (STANDARD_LIBRARY.has(item.module.replace(/\..*/, ""))) return { section: 1, key };
  return { section: filesOf(module, item).length > 0 ? 3 : 2, key };
}

function compare(a: Entry, b: Entry): number {
  return a.section - b.section || Number(a.key > b.key) - Number(a.key < b.key);
}

function textOf({ module, level, member, alias }: ImportItem): string {
  const name = `${member ?? module}${alias ? ` as ${alias}` : ""}`;
  return member ? `from ${".".repeat(level)}${module} import ${name}` : `import ${name}`;
}

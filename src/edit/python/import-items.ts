import type { Replacement } from "../../domain/file-edit.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { lineAround } from "../../languages/lines.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { descendants, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { ownsItsLines } from "../../languages/python/extent.ts";

/** One name of an import statement. `member` is the `b` of `from a import b`, or `*`. */
export type ImportItem = {
  statement: Syntax;
  node: Syntax;
  module: string;
  level: number;
  member?: string;
  alias?: string;
  binds: string;
};

export const itemsOf = memoizeWeakly((statement: Syntax): ImportItem[] => {
  const nodes = statement.children.filter(({ field }) => field === "name");
  return (statement.imports ?? [])
    .flatMap(({ module, level, names, alias }) =>
      names.length === 0
        ? [{ module, level, alias, binds: alias ?? module.replace(/\..*/, "") }]
        : names.map(({ name, alias }) => ({
            module,
            level,
            alias,
            member: name,
            binds: alias ?? name,
          })),
    )
    .map((item, index) => ({ ...item, statement, node: nodes[index] ?? statement }));
});

/** The imports that run when the module loads. */
export const loadTimeImports = memoizeWeakly((module: Module): ImportItem[] =>
  descendants(module.root, (node) => node.type !== "function_definition" && !isForTyping(node))
    .filter(({ imports }) => imports)
    .flatMap(itemsOf),
);

export function isForTyping(node: Syntax): boolean {
  const condition = node.field === "consequence" ? node.parent?.children[0] : undefined;
  return (condition?.children.at(-1) ?? condition)?.text === "TYPE_CHECKING";
}

/** The project's files that an import loads directly: the module, and the packages around it. */
export function filesOf(importer: Module, { module, level, member }: ImportItem): ProjectPath[] {
  const parts = [...module.split("."), member ?? ""].filter(Boolean);
  const names = parts.map((_, index) => parts.slice(0, index + 1).join("."));
  return [...(level > 0 ? [""] : []), ...names].flatMap(
    (name) => importer.codebase.locate(importer.path, name, level) ?? [],
  );
}

/** Takes some names, but not all, out of one statement. */
export function removeItems(
  module: Module,
  statement: Syntax,
  dropped: ReadonlySet<ImportItem>,
): Replacement[] {
  const { text } = module;
  const items = itemsOf(statement);
  const lastKept = items.findLastIndex((item) => !dropped.has(item));
  return items.flatMap((item, index) => {
    if (!dropped.has(item)) return [];
    const { start, end } = item.node;
    const line = lineAround(text, start);
    const comma = /^[ \t]*,[ \t]*/.exec(text.slice(end, line.end))?.[0] ?? "";
    if (ownsItsLines(module, { ...item.node, end: end + comma.length }))
      return [{ start: line.start, end: line.end, text: "" }];
    const previousEnd = items[index - 1]?.node.end ?? start;
    const between = text.slice(previousEnd, start);
    // Without brackets, a comma must not be left at the end.
    if (index > lastKept && !between.includes("#")) return [{ start: previousEnd, end, text: "" }];
    return [{ start, end: end + comma.length, text: "" }];
  });
}

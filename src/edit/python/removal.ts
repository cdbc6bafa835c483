import type { Module } from "../../languages/python/codebase/scope.ts";
import { ancestors, type Syntax } from "../../languages/python/codebase/syntax.ts";
import type { ImportItem } from "./import-items.ts";

/** What an edit takes out of a module. A statement may lie inside another of the set. */
export type Removal = {
  module: Module;
  /** The module holds production code too, so of its leftovers only imports go. */
  inline: boolean;
  /** Its tests that use an installed plugin's fixture, which may ask for any fixture here. */
  pluginUsers: readonly Syntax[];
  statements: Set<Syntax>;
  /** Single names of import statements. */
  items: Set<ImportItem>;
  /** The names that the edit's new code uses. */
  newlyUsed: ReadonlySet<string>;
  /** The tests among `statements` whose place new code takes. */
  replaced: ReadonlySet<Syntax>;
};

export function isRemoved({ statements }: Removal, node: Syntax): boolean {
  return statements.has(node) || ancestors(node).some((outer) => statements.has(outer));
}

import type { Node } from "../parser.ts";

export type ImportedName = { name: string; alias?: string };

/** `import a.b as c, d` is two of these; `from a import b, c` is one. */
export type Import = {
  /** Dotted. Empty in `from . import x`. */
  module: string;
  /** The number of leading dots. */
  level: number;
  /** What follows `from ... import`, where `*` is a name too. Empty for a plain `import`. */
  names: ImportedName[];
  /** The `c` of `import a.b as c`. */
  alias?: string;
  statement: Node;
};

const STATEMENTS = ["import_statement", "import_from_statement", "future_import_statement"];

/** The imports of this statement, or of everything below this node at any depth, in order. */
export function importsOf(node: Node): Import[] {
  return node.descendantsOfType(STATEMENTS).flatMap(importsOfStatement);
}

/** The names that an import binds where it stands. A star import gives `*`. */
export function namesBoundBy({ module, names, alias }: Omit<Import, "statement">): string[] {
  if (names.length > 0) return names.map((each) => each.alias ?? each.name);
  return [alias ?? module.replace(/\..*/, "")];
}

function importsOfStatement(statement: Node): Import[] {
  const names = statement.childrenForFieldName("name").map(importedName);
  if (statement.type === "import_statement")
    return names.map(({ name, alias }) => ({
      module: name,
      level: 0,
      names: [],
      alias,
      statement,
    }));

  const source = dottedText(statement.childForFieldName("module_name")) ?? "__future__";
  const module = source.replace(/^\.+/, "");
  const level = source.length - module.length;
  return [{ module, level, names: names.length > 0 ? names : [{ name: "*" }], statement }];
}

function importedName(node: Node): ImportedName {
  return {
    name: dottedText(node.childForFieldName("name") ?? node) ?? "",
    alias: dottedText(node.childForFieldName("alias")),
  };
}

/** Spaces and line continuations may stand around the dots, and Python normalises identifiers. */
function dottedText(node: Node | null): string | undefined {
  return node?.text.replace(/[\s\\]/g, "").normalize("NFKC");
}

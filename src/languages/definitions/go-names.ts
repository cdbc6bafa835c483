import type { Declaration, DeclarationReaders } from "../definition.ts";
import type { Node } from "../parser.ts";
import { ancestor, childrenOf, each, field, fieldText, spanOf } from "../syntax.ts";
import { importsOf } from "./go-imports.ts";

const SCOPES = [
  "statement_list",
  "if_statement",
  "for_statement",
  "expression_switch_statement",
  "type_switch_statement",
  "communication_case",
];

/** An unused import or local variable stops Go's build, and so does a missing one. */
export const declarations: DeclarationReaders = {
  source_file: importsOf,
  ...each(["short_var_declaration", "range_clause", "receive_statement"], (node) =>
    node.children.some((child) => child.type === ":=")
      ? locals(node, childrenOf(field(node, "left")))
      : [],
  ),
  ...each(["var_spec", "const_spec"], (node) => locals(node, node.childrenForFieldName("name"))),
  type_switch_statement: (node) => {
    const scope = { start: field(node, "value")?.endIndex ?? node.endIndex, end: node.endIndex };
    return childrenOf(field(node, "alias")).map((name) => ({ name, scope }));
  },
  ...each(["parameter_declaration", "variadic_parameter_declaration"], (node) => {
    const body = field(node.parent?.parent, "body");
    const names = body ? node.childrenForFieldName("name") : [];
    return names.map((name) => ({ name, scope: spanOf(body ?? node) }));
  }),
};

export function isUse(node: Node): boolean {
  const { type, parent } = node;
  if (type === "package_identifier") return parent?.type === "qualified_type";
  if (type !== "identifier" && type !== "type_identifier") return false;
  const above = parent?.parent;
  const isAssigned = above?.type === "assignment_statement" && fieldText(above, "operator") === "=";
  if (isAssigned && field(above, "left")?.id === parent?.id) return false;
  if (above?.type === "keyed_element" && field(above, "key")?.id === parent?.id)
    return /^(?:map\b|\[)/.test(fieldText(above.parent?.parent, "type"));
  return parent?.type !== "qualified_type" && !/parameter_declaration$/.test(declarerOf(node));
}

function declarerOf(name: Node): string {
  const isName = name.parent?.childrenForFieldName("name").some(({ id }) => id === name.id);
  return isName ? (name.parent?.type ?? "") : "";
}

function locals(node: Node, names: readonly Node[]): Declaration[] {
  const block = ancestor(node, SCOPES);
  if (!block) return [];
  const scope = { start: node.endIndex, end: block.endIndex };
  const statement = (node.type === "var_spec" && ancestor(node, ["var_declaration"])) || node;
  const loopBody = node.type === "range_clause" ? field(block, "body") : undefined;
  const isVariable = statement.parent?.id === block.id && block.type === "statement_list";
  const at = loopBody ? loopBody.startIndex + 1 : statement.endIndex;
  return names
    .filter((name) => name.type === "identifier" && name.text !== "_")
    .map((name) => {
      // Hooks may still assign it, and its value may do work, so it is marked as read.
      const instead = { start: at, end: at, text: `${loopBody ? " " : "; "}_ = ${name.text}` };
      return { name, scope, instead: isVariable || loopBody ? instead : undefined };
    });
}

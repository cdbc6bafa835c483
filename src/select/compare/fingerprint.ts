import { undecorated } from "../../languages/python/codebase/definitions.ts";
import { scalarKey } from "../../languages/python/codebase/literals.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { ancestors, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { partsOf } from "./statements.ts";

/** Equal for headers that differ only in layout, quotes and comments. */
export function fingerprintOf(
  module: Module,
  statement: Syntax,
  annotations: "with" | "without",
): string {
  const print = (node: Syntax): string => {
    if (annotations === "without" && isAnnotation(node)) return "";
    const isTypedName = annotations === "without" && node.type === "typed_parameter";
    if (isTypedName && node.children[0]) return print(node.children[0]);
    const literal = /string$|^integer$|^float$/.test(node.type) ? scalarKey(node) : undefined;
    if (literal !== undefined) return `${literal} `;
    // Spaces matter in `f"{x = }"`.
    if (node.type === "string")
      return `${JSON.stringify(module.text.slice(node.start, node.end).replaceAll("\r\n", "\n"))} `;
    const type = node.type.replace(/^typed_default/, "default").replace("expression_list", "tuple");
    const text = /^[([{]\s*.$/.test(node.text) ? "" : node.text;
    return `${type}(${node.tokens}|${text}${node.children.map(print).join("")})`;
  };
  const { type, tokens } = undecorated(statement);
  const keywords = tokens.filter((token) => token !== "->");
  return `${type} ${keywords} ${partsOf(statement).header.map(print).join("")}`;
}

function isAnnotation({ field, type }: Syntax): boolean {
  return type === "type" && (field === "type" || field === "return_type");
}

export function isInAnnotation(node: Syntax): boolean {
  return ancestors(node).some(isAnnotation);
}

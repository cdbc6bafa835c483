import type { Span } from "../../../domain/source.ts";
import type { Import } from "../imports.ts";

/**
 * A node of the grammar as plain data, so that a whole suite can be held and walked cheaply.
 * Comments, punctuation and grouping parentheses are left out.
 */
export type Syntax = Span & {
  type: string;
  /** Its role in its parent, such as `body`. */
  field: string | null;
  parent: Syntax | undefined;
  children: readonly Syntax[];
  /** Its own keywords and operators, such as `not in`. */
  tokens: readonly string[];
  /** The source of a node that has no children. */
  text: string;
  imports?: readonly Omit<Import, "statement">[];
};

export type ParsedSource = { root: Syntax; comments: Span[]; problem?: string };

export function field(node: Syntax | undefined, name: string): Syntax | undefined {
  return node?.children.find((child) => child.field === name);
}

/** The node and all below it, in source order, without entering the children that `enter` refuses. */
export function descendants(node: Syntax, enter?: (child: Syntax) => boolean): Syntax[] {
  const found: Syntax[] = [];
  const visit = (next: Syntax): void => {
    found.push(next);
    for (const child of next.children) if (!enter || enter(child)) visit(child);
  };
  visit(node);
  return found;
}

/** From the parent outward, stopping before `limit`. */
export function ancestors(node: Syntax, limit?: Syntax): Syntax[] {
  const found: Syntax[] = [];
  for (let next = node.parent; next && next !== limit; next = next.parent) found.push(next);
  return found;
}

export function opensScope({ type }: Syntax): boolean {
  return type === "function_definition" || type === "class_definition" || type === "lambda";
}

/** `a.b.c` as its parts; undefined for any other expression. */
export function dottedName(node: Syntax | undefined): string[] | undefined {
  if (node?.type === "identifier") return [node.text];
  const owner = node?.type === "attribute" && dottedName(node.children[0]);
  return owner ? [...owner, node.children[1]?.text ?? ""] : undefined;
}

/** The `a` of `a.b[0].c`. */
export function rootName(node: Syntax | undefined): Syntax | undefined {
  if (node?.type === "attribute" || node?.type === "subscript") return rootName(node.children[0]);
  return node?.type === "identifier" ? node : undefined;
}

/** The last part of the name that is called: the `c` of `a().b.c(1)`. */
export function calledName(node: Syntax | undefined): string {
  const callee = node?.type === "call" ? node.children[0] : undefined;
  return (callee?.type === "attribute" ? callee.children[1] : callee)?.text ?? "";
}

export function positionalArguments(call: Syntax | undefined): Syntax[] {
  const list = field(call, "arguments") ?? field(call, "superclasses");
  if (list?.type === "generator_expression") return [list];
  return list?.children.filter(({ type }) => type !== "keyword_argument") ?? [];
}

export function keywordArgument(call: Syntax | undefined, name: string): Syntax | undefined {
  return field(call, "arguments")?.children.find(
    ({ type, children }) => type === "keyword_argument" && children[0]?.text === name,
  )?.children[1];
}

/** The expression of a statement that is nothing else. */
export function expressionOf(statement: Syntax | undefined): Syntax | undefined {
  const isExpression = statement?.type === "expression_statement";
  return isExpression && statement.children.length === 1 ? statement.children[0] : undefined;
}

import {
  descendants,
  expressionOf,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { mutateCall } from "./calls.ts";
import { EXPRESSION_OPERATORS, forceCondition, shortenLoop } from "./expressions.ts";
import { BLUNT, type Operator, PLAIN, put, SHARP, textOf, type Variant } from "./variant.ts";

const leaveOut: Operator = (node) => [put(node, "pass", PLAIN)];

const expressionStatement: Operator = (node, source) => {
  const expression = expressionOf(node);
  if (!expression || expression.type === "ellipsis") return [];
  const text = textOf(node, source);
  // Without these words the function would be of another kind, or lack its `__class__` cell.
  if (/\b(super|yield)\b/.test(text)) {
    return /assignment$/.test(expression.type) ? [] : [put(node, `False and (${text})`, PLAIN)];
  }
  if (expression.type !== "assignment") return leaveOut(node, source);
  const value = field(expression, "right");
  if (!value) return [];
  const isFirstBinding =
    field(expression, "left")?.type !== "attribute" &&
    field(expression, "left")?.type !== "subscript" &&
    node.parent?.parent?.type === "function_definition";
  return [put(value, "None", BLUNT), ...(isFirstBinding ? [] : leaveOut(node, source))];
};

const exceptClause: Operator = ({ children: [first] }) => {
  const caught = first?.type === "as_pattern" ? first.children[0] : first;
  if (!caught || caught.type === "block") return [];
  return [put(caught, "()", PLAIN), put(caught, "Exception", PLAIN)];
};

const branch: Operator = (node) => forceCondition(field(node, "condition"));

const OPERATORS: Record<string, Operator> = {
  ...EXPRESSION_OPERATORS,
  call: mutateCall,
  if_statement: branch,
  elif_clause: branch,
  while_statement: (node, source) => branch(node, source).slice(0, 1),
  for_statement: shortenLoop,
  except_clause: exceptClause,
  expression_statement: expressionStatement,
  return_statement: (node, source) =>
    node.children[0] ? [put(node.children[0], "None", BLUNT)] : leaveOut(node, source),
  raise_statement: leaveOut,
  assert_statement: leaveOut,
  delete_statement: leaveOut,
  break_statement: (node) => [put(node, "continue", SHARP)],
  continue_statement: (node) => [put(node, "break", SHARP), put(node, "pass", PLAIN)],
};

/** What runs on a line of its own, and what does not run at all. */
const NOT_ITS_OWN =
  /^(block|(elif|else|except|finally)_clause|type|type_parameter|case_pattern|as_pattern_target|format_specifier)$/;

/** The parts of a statement or expression, without the blocks that it opens. */
export function ownParts(node: Syntax): Syntax[] {
  return descendants(node, ({ type }) => !NOT_ITS_OWN.test(type));
}

export function isDocstring(statement: Syntax): boolean {
  return /string$/.test(expressionOf(statement)?.type ?? "");
}

/** Small faults that a person might write into this statement or expression. No two are alike. */
export function variantsOf(node: Syntax, source: string): Variant[] {
  if (isDocstring(node)) return [];
  const variants = ownParts(node)
    .flatMap((part) => OPERATORS[part.type]?.(part, source) ?? [])
    .filter((variant) => variant.text !== textOf(variant, source));
  const distinct = new Map(variants.map((one) => [`${one.start}:${one.end}:${one.text}`, one]));
  return [...distinct.values()];
}

import { calledName, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  append,
  BLUNT,
  dropItem,
  type Operator,
  operand,
  PLAIN,
  put,
  SHARP,
  textOf,
  tokenAfter,
  type Variant,
} from "./variant.ts";

/** `swap` and `step` move an ordering's boundary each way; `point` agrees with it only at the boundary. */
const BOUNDARIES = new Map([
  ["<", { swap: "<=", step: " - 1", point: "!=" }],
  ["<=", { swap: "<", step: " + 1", point: "==" }],
  [">", { swap: ">=", step: " + 1", point: "!=" }],
  [">=", { swap: ">", step: " - 1", point: "==" }],
]);

const ARITHMETIC = new Map(
  Object.entries({
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "//",
    "//": "/",
    "%": "//",
    "**": "*",
    "&": "|",
    "|": "&",
    "^": "|",
    "<<": ">>",
    ">>": "<<",
  }),
);

const REGEX_CALLS = /^re\.(compile|match|fullmatch|search|sub|subn|split|findall|finditer)\(/;
const CHARACTER_SET_CALLS = new Set(["strip", "lstrip", "rstrip"]);
/** An escape, a range, a count or one character. Brackets are left, since they come in pairs. */
const PATTERN_PIECE = /\\.|\w-\w|\{[\d,]+\}|\(\?P?<?[\w:=!]\w*>?|[^\s()[\]]/gu;

export function forceCondition(condition: Syntax | undefined): Variant[] {
  // Taking a bound name away would only raise a NameError.
  if (!condition || condition.type === "named_expression") return [];
  return [put(condition, "False", SHARP), put(condition, "True", SHARP)];
}

const comparison: Operator = (node, source) => [
  ...node.children.slice(1).flatMap((right, index) => {
    const left = node.children[index] ?? right;
    const token = tokenAfter(left, right.start, source);
    if (!token) return [];
    const operator = textOf(token, source);
    const boundary = BOUNDARIES.get(operator);
    const hasNumber = [left, right].some(({ type }) => type === "integer");
    if (boundary) {
      const swapped = [put(token, boundary.swap, SHARP), put(token, boundary.point, PLAIN)];
      return hasNumber ? swapped : [...swapped, append(right, boundary.step, SHARP)];
    }
    if (!hasNumber || (operator !== "==" && operator !== "!=")) return [];
    const halves = operator === "==" ? ["<=", ">="] : ["<", ">"];
    return halves.map((half) => put(token, half, PLAIN));
  }),
  ...truthiness(node, source),
  ...forceCondition(node),
];

/** `x is None` written as `not x` is the fault that tests of 0 and "" guard against. */
const truthiness: Operator = (node, source) => {
  const [value, none, ...rest] = node.children;
  if (!value || none?.type !== "none" || rest.length > 0) return [];
  const negation = node.tokens.includes("is") || node.tokens.includes("==") ? "not " : "bool";
  return [put(node, `${negation}(${textOf(value, source)})`, SHARP)];
};

const eitherOperand: Operator = (node, source) =>
  node.children.map((kept) => put(node, operand(kept, source), SHARP));

const swapArithmetic: Operator = ({ children: [left, right] }, source) => {
  const token = left && right && tokenAfter(left, right.start, source);
  const [, operator = "", assigns] = (token && /^(.*?)(=?)$/.exec(textOf(token, source))) || [];
  const other = ARITHMETIC.get(operator);
  if (!token || !other) return [];
  return [put(token, `${other}${assigns}`, PLAIN), ...(assigns ? [put(token, "=", SHARP)] : [])];
};

const integer: Operator = (node) => {
  const digits = node.text.replaceAll("_", "");
  if (!/^(\d+|0[box][\da-f]+)$/i.test(digits)) return [];
  return [1n, -1n].map((step) => put(node, String(BigInt(digits) + step), SHARP));
};

const float: Operator = (node) => {
  const value = Number(node.text.replaceAll("_", ""));
  if (!Number.isFinite(value)) return [];
  const others = value === 0 ? [0.01, -0.01] : [value * 1.01, value * 0.99];
  return others.map((other) => put(node, String(Number(other.toPrecision(6))), SHARP));
};

const string: Operator = (node, source) => {
  const [opening, ...inside] = node.children.slice(0, -1);
  const closing = node.children.at(-1);
  if (!opening || !closing) return [];
  const content = { start: opening.end, end: closing.start };
  const parts = inside.filter(({ type }) => type === "interpolation");
  return [
    ...(isPattern(node, source) ? dropPieces(inside) : []),
    ...parts.map((part) => put(part, "", PLAIN)),
    append(opening, "XX", PLAIN),
    ...(inside.length > 0 ? [put(node, `${opening.text}${closing.text}`, BLUNT)] : []),
  ].filter(({ start, end }) => start < content.start || !source.slice(start, end).includes("\n"));
};

function isPattern(node: Syntax, source: string): boolean {
  const holder = node.parent?.type === "concatenated_string" ? node.parent : node;
  const { parent } = holder;
  if (parent?.type === "comparison_operator") return parent.tokens.some((t) => t.endsWith("in"));
  const call = parent?.type === "argument_list" && parent.children[0] === holder && parent.parent;
  if (!call) return false;
  return (
    CHARACTER_SET_CALLS.has(calledName(call)) ||
    REGEX_CALLS.test(source.slice(call.start, parent.start + 1))
  );
}

function dropPieces(parts: readonly Syntax[]): Variant[] {
  return parts
    .filter(({ type }) => type === "string_content")
    .flatMap(({ start, text }) =>
      [...text.matchAll(PATTERN_PIECE)]
        .filter(([piece]) => !piece.startsWith("("))
        .map(({ 0: piece, index }) =>
          put({ start: start + index, end: start + index + piece.length }, "", PLAIN),
        ),
    );
}

const dropEachItem: Operator = (node, source) =>
  node.children.flatMap((_, index) => dropItem(node, index, source, SHARP));

const shiftBounds: Operator = ({ children }) =>
  children.filter(({ type }) => type !== "integer").map((bound) => append(bound, " + 1", PLAIN));

export const shortenLoop: Operator = (node, source) => {
  const items = field(node, "right");
  if (!items || node.tokens.includes("async")) return [];
  return [put(items, `list(${operand(items, source)})[:1]`, SHARP), put(items, "[]", BLUNT)];
};

export const EXPRESSION_OPERATORS: Record<string, Operator> = {
  comparison_operator: comparison,
  boolean_operator: eitherOperand,
  not_operator: (node) => forceCondition(node),
  unary_operator: eitherOperand,
  binary_operator: (node, source) => [
    ...swapArithmetic(node, source),
    ...eitherOperand(node, source).map((variant) => ({ ...variant, bluntness: PLAIN })),
  ],
  augmented_assignment: swapArithmetic,
  conditional_expression: ({ children }) => forceCondition(children[1]),
  if_clause: ({ children }) => forceCondition(children[0]),
  for_in_clause: shortenLoop,
  slice: shiftBounds,
  true: (node) => [put(node, "False", SHARP)],
  false: (node) => [put(node, "True", SHARP)],
  integer,
  float,
  string,
  list: dropEachItem,
  tuple: dropEachItem,
  set: dropEachItem,
  dictionary: dropEachItem,
};

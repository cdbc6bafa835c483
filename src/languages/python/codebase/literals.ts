import type { Syntax } from "./syntax.ts";

const ESCAPES: Record<string, string> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const BYTES_ESCAPE = /\\([0-7]{1,3}|x[\da-fA-F]{2}|.)/gs;
const TEXT_ESCAPE = /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/gs;
const SCALARS = new Set(["integer", "float", "true", "false", "none"]);
const CONTAINERS = new Set(["tuple", "list", "set", "dictionary", "pair", "expression_list"]);

/** The value of a string or bytes literal; undefined for an f-string or anything else. */
export function stringValue(node: Syntax | undefined): string | undefined {
  if (node?.type === "concatenated_string") {
    const parts = node.children.map(stringValue);
    return parts.includes(undefined) ? undefined : parts.join("");
  }
  if (node?.type !== "string") return undefined;
  const prefix = prefixOf(node);
  if (/[ft]/.test(prefix)) return undefined;
  const content = node.children
    .map((part) => (part.type === "string_content" ? part.text : ""))
    .join("")
    .replaceAll("\r\n", "\n");
  if (prefix.includes("r")) return content;
  return content.replace(prefix.includes("b") ? BYTES_ESCAPE : TEXT_ESCAPE, unescaped);
}

function unescaped(sequence: string, code: string): string {
  if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
  if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
  // Characters given by name stay undecoded, yet must not equal an escaped backslash.
  if (code === "N" || code === "U") return `\uffff${code}`;
  return ESCAPES[code] ?? sequence;
}

function prefixOf(node: Syntax): string {
  const [first] = node.children;
  return first?.type === "string" ? prefixOf(first) : (first?.text.toLowerCase() ?? "");
}

/** Equal only for scalars of the same type and value: `1`, `1.0`, `True` and `"1"` all differ. */
export function scalarKey(node: Syntax): string | undefined {
  if (SCALARS.has(node.type)) return node.text.toLowerCase().replaceAll("_", "");
  const [operand] = node.children;
  if (node.type === "unary_operator" && operand && numberValue(operand) !== undefined) {
    return `${node.tokens[0]}${scalarKey(operand)}`;
  }
  const text = stringValue(node);
  if (text === undefined) return undefined;
  return `${prefixOf(node).includes("b") ? "b" : ""}${JSON.stringify(text)}`;
}

export function numberValue(node: Syntax | undefined): number | undefined {
  if (node?.type === "unary_operator" && node.tokens[0] === "-") {
    const value = numberValue(node.children[0]);
    return value === undefined ? undefined : -value;
  }
  const isNumber = node?.type === "integer" || node?.type === "float";
  return isNumber ? Number(node.text.replaceAll("_", "")) : undefined;
}

/** A scalar, or a container written out of nothing else. */
export function isLiteral(node: Syntax): boolean {
  return CONTAINERS.has(node.type) ? node.children.every(isLiteral) : scalarKey(node) !== undefined;
}

export function isImmutableLiteral(node: Syntax): boolean {
  if (node.type === "tuple") return node.children.every(isImmutableLiteral);
  return scalarKey(node) !== undefined;
}

/** What `bool()` gives, where the expression's form alone settles it. */
export function literalTruth(node: Syntax | undefined): boolean | undefined {
  if (!node) return undefined;
  if (CONTAINERS.has(node.type)) {
    return node.children.some(({ type }) => type.endsWith("_splat"))
      ? undefined
      : node.children.length > 0;
  }
  if (node.type === "true") return true;
  if (node.type === "false" || node.type === "none") return false;
  const value = numberValue(node) ?? stringValue(node);
  return value === undefined ? undefined : value !== 0 && value !== "";
}

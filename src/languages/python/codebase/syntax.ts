import { LIMITS } from "../../../domain/limits.ts";
import { memoize } from "../../../domain/memo.ts";
import type { Span } from "../../../domain/source.ts";
import type { Parse, TreeCursor } from "../../parser.ts";
import { type Import, importsOf } from "../imports.ts";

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

const NONE: readonly never[] = [];
const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ".", ":", ";"]);
/** `a[1:]` is not `a[:1]`, and `a[1,]` is not `a[1]`. */
const PUNCTUATED = new Set(["slice", "subscript", "tuple_pattern"]);
const IMPORTS = new Set(["import_statement", "import_from_statement"]);
/** Read as leaves: what is inside is only text. */
const OPAQUE = new Set(["string_content", "dotted_name", "future_import_statement"]);

/** Read `lazily`, a function's body costs nothing until it is visited, and ends after its comments. */
export function parsePython(parse: Parse, text: string, mode?: "lazily"): ParsedSource {
  const tree = parse(text);
  const cursor = tree.walk();
  const reading: Reading = {
    cursor,
    text,
    comments: [],
    isLazy: mode === "lazily",
    shared: memoize((word) => word),
  };
  if (tree.rootNode.hasError) reading.problem = "it has a syntax error, or syntax that is too new";
  // Python ends a line there and the grammar does not, so a comment could hide code.
  if (/\r(?!\n)/.test(text)) reading.problem = "it has a line that ends in a carriage return alone";
  const root = readNode(reading, cursor.nodeType, 0);
  cursor.delete();
  if (reading.isLazy) {
    // The garbage collector frees the tree, once no unread body holds it.
    const comments = tree.rootNode.descendantsOfType("comment");
    const spans = comments.map(({ startIndex, endIndex }) => ({
      start: startIndex,
      end: endIndex,
    }));
    return { root, comments: spans, problem: reading.problem };
  }
  tree.delete();
  return { root, comments: reading.comments, problem: reading.problem };
}

type Reading = {
  cursor: TreeCursor;
  text: string;
  comments: Span[];
  isLazy: boolean;
  /** One string for all the leaves with this text. */
  shared(word: string): string;
  problem?: string;
};

function readNode(reading: Reading, type: string, depth: number): Syntax {
  const { cursor } = reading;
  const node: Syntax = {
    type,
    field: cursor.currentFieldName,
    start: cursor.startIndex,
    end: cursor.endIndex,
    parent: undefined,
    children: NONE,
    tokens: NONE,
    text: "",
  };
  if (IMPORTS.has(type)) {
    node.imports = importsOf(cursor.currentNode).map(({ statement: _, ...plain }) => plain);
  }
  if (depth > LIMITS.syntaxDepth) {
    reading.problem = `it nests more than ${LIMITS.syntaxDepth} levels deep`;
  } else if (!OPAQUE.has(type) && cursor.gotoFirstChild()) {
    readChildren(reading, node, depth);
    cursor.gotoParent();
  }
  if (node.children.length === 0)
    node.text = reading.shared(reading.text.slice(node.start, node.end));
  return node;
}

function readChildren(reading: Reading, node: Syntax, depth: number): void {
  const { cursor } = reading;
  const children: Syntax[] = [];
  const tokens: string[] = [];
  let lastChildEnd = node.end;
  do {
    const type = cursor.nodeType;
    if (type === "comment") {
      reading.comments.push({ start: cursor.startIndex, end: cursor.endIndex });
    } else if (!cursor.nodeIsNamed) {
      if (!PUNCTUATION.has(type)) tokens.push(type);
      else if (PUNCTUATED.has(node.type)) tokens.push(`${type}${children.length}`);
    } else if (type !== "line_continuation") {
      const isDeferred = reading.isLazy && type === "block" && node.type === "function_definition";
      const child = isDeferred ? deferBody(reading, depth + 1) : readNode(reading, type, depth + 1);
      lastChildEnd = child.end;
      children.push(Object.assign(ungrouped(child), { parent: node, field: child.field }));
    }
  } while (cursor.gotoNextSibling());
  // An array that grew by `push` has room to spare, which would triple the size of a tree.
  if (children.length > 0) node.children = children.slice();
  if (tokens.length > 0) node.tokens = sharedTokens(tokens.join("\n"));
  // The grammar counts the comments that trail a block as part of it.
  if (ENDS_IN_BLOCK.test(node.type)) node.end = lastChildEnd;
}

const sharedTokens = memoize((joined: string): readonly string[] => joined.split("\n"));

function deferBody(reading: Reading, depth: number): Syntax {
  const source = reading.cursor.currentNode;
  let children: readonly Syntax[] | undefined;
  const body: Syntax = {
    type: "block",
    field: "body",
    start: source.startIndex,
    end: reading.cursor.endIndex,
    parent: undefined,
    tokens: NONE,
    text: "",
    get children() {
      if (children) return children;
      const cursor = source.walk();
      children = readNode({ ...reading, cursor }, "block", depth).children;
      cursor.delete();
      for (const child of children) child.parent = body;
      return children;
    },
  };
  return body;
}

const ENDS_IN_BLOCK =
  /^block$|_definition$|^(if|for|while|try|with|match)_statement$|^(elif|else|except|finally|case)_clause$/;

function ungrouped(node: Syntax): Syntax {
  return (node.type === "parenthesized_expression" && node.children[0]) || node;
}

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

import { LIMITS } from "../../../domain/limits.ts";
import { memoize } from "../../../domain/memo.ts";
import type { Span } from "../../../domain/source.ts";
import { spanAt } from "../../../domain/spans.ts";
import type { Parse, TreeCursor } from "../../parser.ts";
import { type Gap, gapsIn } from "../gaps.ts";
import { importsOf } from "../imports.ts";
import { commentsOf } from "../passages.ts";
import type { ParsedSource, Syntax } from "./syntax.ts";

const NONE: readonly never[] = [];
const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ".", ":", ";"]);
/** `a[1:]` is not `a[:1]`, and `a[1,]` is not `a[1]`. */
const PUNCTUATED = new Set(["slice", "subscript", "tuple_pattern"]);
const IMPORTS = new Set(["import_statement", "import_from_statement"]);
/** Read as leaves: what is inside is only text. */
const OPAQUE = new Set(["string_content", "dotted_name", "future_import_statement"]);
const ENDS_IN_BLOCK =
  /^block$|_definition$|^(if|for|while|try|with|match)_statement$|^(elif|else|except|finally|case)_clause$/;
/** Stands in for a gap. It is both a body and a string's content. */
const FILLER = "0";
/** Makes a whole text of a body. */
const BODY_HEADER = "if 0:";

type Request = { parse: Parse; text: string; isLazy: boolean };

type File = Request & {
  outcome: Omit<ParsedSource, "root">;
  /** One string for all the leaves with this text. */
  shared(word: string): string;
};

type Reading = File & {
  cursor: TreeCursor;
  /** From an offset in what the parser was given to one in the file. */
  place(offset: number): number;
  /** The bodies that were left out, by where they start, each with its first statement. */
  bodies: Map<number, Required<Gap>>;
};

export function parsePython(parse: Parse, text: string): ParsedSource {
  return read({ parse, text, isLazy: false }, { comments: [] });
}

/** The body of a function or a class is parsed only when it is visited, and may set `problem` then. */
export function parsePythonLazily(parse: Parse, text: string): ParsedSource {
  const outcome = {
    get comments() {
      return commentsOf(text);
    },
  };
  return read({ parse, text, isLazy: true }, outcome);
}

function read(request: Request, outcome: File["outcome"]): ParsedSource {
  const { text } = request;
  // Python ends a line there and the grammar does not, so a comment could hide code.
  if (/\r(?!\n)/.test(text)) outcome.problem = "it has a line that ends in a carriage return alone";
  const file: File = { ...request, outcome, shared: memoize((word) => word) };
  return Object.assign(outcome, { root: readText(file, text, 0, 0) });
}

/** `source` is the file's text from `shift` on, apart from a made-up header. */
function readText(file: File, source: string, shift: number, depth: number): Syntax {
  let gaps = file.isLazy ? gapsIn(source) : [];
  let outline = outlineOf(source, gaps, shift);
  let tree = file.parse(outline.text);
  if (tree.rootNode.hasError && gaps.length > 0) {
    tree.delete();
    gaps = [];
    outline = outlineOf(source, gaps, shift);
    tree = file.parse(source);
  }
  if (tree.rootNode.hasError)
    file.outcome.problem ??= "it has a syntax error, or syntax that is too new";
  const bodies: Reading["bodies"] = new Map();
  for (const { start, end, firstStatement } of gaps) {
    if (firstStatement === undefined) continue;
    const body = { start: start + shift, end: end + shift, firstStatement: firstStatement + shift };
    bodies.set(body.start, body);
  }
  const cursor = tree.walk();
  const root = readNode({ ...file, cursor, place: outline.place, bodies }, cursor.nodeType, depth);
  cursor.delete();
  tree.delete();
  return root;
}

/** The text with its gaps filled, and the way back from its offsets. */
function outlineOf(source: string, gaps: readonly Gap[], shift: number) {
  const pieces: (Span & { shift: number })[] = [];
  let text = "";
  let from = 0;
  for (const { start, end } of [...gaps, { start: source.length, end: source.length }]) {
    const at = text.length;
    text += source.slice(from, start) + FILLER;
    pieces.push({ start: at, end: text.length, shift: shift + from - at });
    from = end;
  }
  return {
    text: text.slice(0, -FILLER.length),
    place: (offset: number) => offset + (spanAt(pieces, offset)?.shift ?? 0),
  };
}

function readNode(reading: Reading, type: string, depth: number): Syntax {
  const { cursor } = reading;
  const node: Syntax = {
    type,
    field: cursor.currentFieldName,
    start: reading.place(cursor.startIndex),
    end: reading.place(cursor.endIndex),
    parent: undefined,
    children: NONE,
    tokens: NONE,
    text: "",
  };
  const body = type === "block" ? reading.bodies.get(node.start) : undefined;
  if (body) return deferBody(reading, body, depth);
  if (IMPORTS.has(type)) {
    node.imports = importsOf(cursor.currentNode).map(({ statement: _, ...plain }) => plain);
  }
  if (depth > LIMITS.syntaxDepth) {
    reading.outcome.problem = `it nests more than ${LIMITS.syntaxDepth} levels deep`;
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
      if (!reading.isLazy)
        reading.outcome.comments.push({ start: cursor.startIndex, end: cursor.endIndex });
    } else if (!cursor.nodeIsNamed) {
      if (!PUNCTUATION.has(type)) tokens.push(type);
      else if (PUNCTUATED.has(node.type)) tokens.push(`${type}${children.length}`);
    } else if (type !== "line_continuation") {
      const child = readNode(reading, type, depth + 1);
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

function deferBody(
  file: File,
  { start, end, firstStatement }: Required<Gap>,
  depth: number,
): Syntax {
  let children: readonly Syntax[] | undefined;
  const body: Syntax = {
    type: "block",
    field: "body",
    start: firstStatement,
    end,
    parent: undefined,
    tokens: NONE,
    text: "",
    get children() {
      if (children) return children;
      const source = BODY_HEADER + file.text.slice(start, end);
      // The made-up module and `if` are two levels that the file does not have.
      const root = readText(file, source, start - BODY_HEADER.length, depth - 2);
      const [header, ...strays] = root.children;
      const block = header?.children[1];
      if (block?.type !== "block" || header?.children.length !== 2 || strays.length > 0)
        file.outcome.problem ??= "its indentation is uneven";
      children = block?.children ?? NONE;
      for (const child of children) child.parent = body;
      return children;
    },
  };
  return body;
}

function ungrouped(node: Syntax): Syntax {
  return (node.type === "parenthesized_expression" && node.children[0]) || node;
}

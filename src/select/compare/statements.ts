import { lineFinder, lineStarts } from "../../domain/lines.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { spanAt } from "../../domain/spans.ts";
import { undecorated } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import {
  type Binding,
  type Module,
  type Scope,
  scopeOf,
} from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  expressionOf,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";

export type LineRange = [first: number, last: number];

/** Where a node stands, which decides when it runs. */
export type Place =
  /** `statement` is the innermost one for which lines are recorded. */
  | { in: "function"; definition: Syntax; statement: Syntax }
  /** In the body of a class at the top level. `member` is the statement of that body. */
  | { in: "class"; definition: Syntax; member: Syntax }
  /** Loops and `with` count as one statement; the branches of `if` and `try` do not. */
  | { in: "module"; statement: Syntax };

const BRANCHING = /^(module|block|if_statement|try_statement|(elif|else|except|finally)_clause)$/;

const isClause = (node: Syntax): boolean =>
  /^(elif|else|except|except_group|finally|case)_clause$/.test(node.type);

export const isStatement = (node: Syntax): boolean =>
  node.parent?.type === "block" || node.parent?.type === "module" || isClause(node);

export const isDefinition = (node: Syntax): boolean => node.type.endsWith("_definition");

export const isFunction = (node: Syntax): boolean =>
  undecorated(node).type === "function_definition";

export const isClass = (node: Syntax): boolean => undecorated(node).type === "class_definition";

export const nameOf = (definition: Syntax): string =>
  field(undecorated(definition), "name")?.text ?? "";

export const isDocstring = (statement: Syntax): boolean =>
  stringValue(expressionOf(statement)) !== undefined;

/** A statement taken apart. A simple one is all header. */
export function partsOf(statement: Syntax): { header: Syntax[]; body?: Syntax; clauses: Syntax[] } {
  const bare = undecorated(statement);
  const own =
    bare === statement ? bare.children : [...statement.children.slice(0, -1), ...bare.children];
  return {
    header: own.filter((child) => child.type !== "block" && !isClause(child)),
    body: own.find((child) => child.type === "block"),
    clauses: own.filter(isClause),
  };
}

/** The definitions in whose bodies the node stands, with their decorators, from the inside out. */
export function definitionsAround(node: Syntax): Syntax[] {
  const around: Syntax[] = [];
  for (let next = node; next.parent; next = next.parent) {
    const { parent } = next;
    if (next.type !== "block" || !isDefinition(parent)) continue;
    around.push(parent.parent?.type === "decorated_definition" ? parent.parent : parent);
  }
  return around;
}

export const placeOf = memoizeWeakly(findPlace);

function findPlace(node: Syntax): Place {
  const around = definitionsAround(node);
  const chain = [node, ...ancestors(node)];
  const depth = around.findIndex(isFunction);
  const definition = around[depth];
  if (definition) {
    // The body of a local class runs as part of its `class` statement.
    const statement = around[depth - 1] ?? chain.find(isStatement) ?? definition;
    return { in: "function", definition, statement };
  }
  const outermost = chain.findLastIndex(({ type }) => !BRANCHING.test(type));
  const statement =
    chain.slice(Math.max(outermost, 0)).find((each) => isStatement(each) && !isClause(each)) ??
    node;
  if (around.at(-1) !== statement) return { in: "module", statement };
  const body = partsOf(statement).body;
  return {
    in: "class",
    definition: statement,
    member: chain.find(({ parent }) => parent === body) ?? node,
  };
}

export function scopeAt(module: Module, node: Syntax): Scope {
  const [definition] = definitionsAround(node);
  return definition ? scopesIn(module)(definition) : module.scope;
}

const scopesIn = memoizeWeakly((module: Module) =>
  memoize((definition: Syntax): Scope => scopeOf(bindingOf(module, definition))),
);

export function bindingOf(module: Module, definition: Syntax): Binding {
  const scope = scopeAt(module, definition);
  const name = nameOf(definition);
  const known = scope.names.get(name)?.find(({ node }) => node === definition);
  return (
    known ?? {
      name,
      kind: isClass(definition) ? "class" : "function",
      scope,
      node: definition,
      conditional: true,
    }
  );
}

/** The innermost node that holds the offset. */
export function nodeAt(root: Syntax, offset: number): Syntax {
  let node = root;
  for (let child: Syntax | undefined = root; child; child = spanAt(node.children, offset))
    node = child;
  return node;
}

/** The node at which a line's text begins. */
export function nodeOnLine(module: Module, line: number): Syntax {
  const firstCharacter = /\S|$/g;
  firstCharacter.lastIndex = lineStartsOf(module)[line - 1] ?? module.text.length;
  return nodeAt(module.root, firstCharacter.exec(module.text)?.index ?? 0);
}

/** More than one if a body shares its header's line, as in `if done: return`. */
export function statementsOnLine(module: Module, line: number): Syntax[] {
  const node = nodeOnLine(module, line);
  const statement = [node, ...ancestors(node)].find(isStatement);
  const body = (statement && partsOf(statement).body?.children) ?? [];
  return statement
    ? [statement, ...body.filter(({ start }) => lineAt(module, start) === line)]
    : [];
}

const lineStartsOf = memoizeWeakly(({ text }: Module) => lineStarts(text));
const lineFinderOf = memoizeWeakly(({ text }: Module) => lineFinder(text));

export function lineAt(module: Module, offset: number): number {
  return lineFinderOf(module)(offset);
}

export function linesOf(module: Module, node: Syntax): LineRange {
  return [lineAt(module, node.start), lineAt(module, Math.max(node.start, node.end - 1))];
}

export function headerLinesOf(module: Module, statement: Syntax): LineRange {
  const { header, body } = partsOf(statement);
  if (!body) return linesOf(module, statement);
  const last = Math.max(statement.start, (header.at(-1)?.end ?? 0) - 1);
  return [lineAt(module, statement.start), lineAt(module, last)];
}

/** Some statements compile to nothing, so running past them leaves no line behind. */
export function leavesTrace(statement: Syntax): boolean {
  const expression = expressionOf(statement);
  if (expression?.type === "assignment") return field(expression, "right") !== undefined;
  return (
    !/^(global|nonlocal)_/.test(statement.type) &&
    !isDocstring(statement) &&
    expression?.type !== "ellipsis"
  );
}

/** The lines of which a unit that evaluated this statement's header ran at least one. */
export function linesReaching(module: Module, statement: Syntax): LineRange {
  if (!isClause(statement) || statement.type === "elif_clause")
    return headerLinesOf(module, statement);
  const owner = ancestors(statement).find(isStatement);
  return headerLinesOf(module, owner ?? statement);
}

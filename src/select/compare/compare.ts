import { diffArrays } from "diff";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import { type Module, scopeOf } from "../../languages/python/codebase/scope.ts";
import { descendants, opensScope, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { fingerprintOf } from "./fingerprint.ts";
import {
  bindingOf,
  headerLinesOf,
  isDefinition,
  isDocstring,
  isFunction,
  leavesTrace,
  linesOf,
  nameOf,
  partsOf,
  placeOf,
} from "./statements.ts";

/** `before` and `owner` are nodes of the old text, `after` of the new. */
export type Edit =
  | { kind: "removed"; before: Syntax }
  /** Whoever comes to the new statement used to come to `anchor`. */
  | { kind: "added"; after: Syntax; anchor: Syntax; owner: Syntax }
  /** A definition's decorators, parameters or bases changed, or what its whole body means. */
  | { kind: "redefined"; before: Syntax; after: Syntax }
  /** Only code that looks at `owner`, a definition or the module, can tell. */
  | { kind: "docstring" | "annotation"; owner: Syntax };

export type Comparison = {
  edits: Edit[];
  /** Where each line of an unchanged statement now is. Reformatting can make several of one. */
  moves: Map<number, number[]>;
};

type Comparing = Comparison & { old: Module; next: Module };
type Pair = { before?: Syntax; after?: Syntax };

/** Past this, aligning two blocks takes too long, and all of both counts as changed. */
const MAX_EDITS = 2000;

export function compareModules(old: Module, next: Module): Comparison {
  const comparing: Comparing = { old, next, edits: [], moves: new Map() };
  compareBlocks(comparing, old.root, old.root.children, next.root.children);
  return { edits: comparing.edits, moves: comparing.moves };
}

function compareBlocks(
  comparing: Comparing,
  owner: Syntax,
  before: readonly Syntax[],
  after: readonly Syntax[],
): void {
  const { old, next, edits } = comparing;
  if (isDefinition(owner) || owner.type === "module") {
    const docstring = (module: Module, [first]: readonly Syntax[]) =>
      first && isDocstring(first) ? fingerprintOf(module, first, "with") : "";
    if (docstring(old, before) !== docstring(next, after)) edits.push({ kind: "docstring", owner });
  }
  const pairs = align(
    comparing,
    before.filter((each) => !isDocstring(each)),
    after.filter((each) => !isDocstring(each)),
  );
  const anchors = anchorsOf(pairs);
  for (const [index, pair] of pairs.entries()) {
    if (pair.before && pair.after) compareStatements(comparing, pair.before, pair.after);
    else if (pair.before) edits.push({ kind: "removed", before: pair.before });
    else if (pair.after)
      edits.push({ kind: "added", after: pair.after, anchor: anchors[index] ?? owner, owner });
  }
}

/**
 * For each place, the old statement that stood there, or else the next one: both are exact. At the
 * end of a block there is only the one before, which at least as many units reached.
 */
function anchorsOf(pairs: readonly Pair[]): (Syntax | undefined)[] {
  const nearest = (list: readonly Pair[]) => {
    let last: Pair | undefined;
    return list.map((pair) => {
      if (pair.before && leavesTrace(pair.before)) last = pair;
      return last;
    });
  };
  const following = nearest(pairs.toReversed()).reverse();
  return nearest(pairs).map(
    (previous, index) =>
      (previous && !previous.after ? previous : (following[index] ?? previous))?.before,
  );
}

function align(
  { old, next }: Comparing,
  before: readonly Syntax[],
  after: readonly Syntax[],
): Pair[] {
  const keysOf = (module: Module, statements: readonly Syntax[]) =>
    statements.map((each) =>
      isDefinition(each)
        ? `${isFunction(each)} ${nameOf(each)}`
        : fingerprintOf(module, each, "without"),
    );
  const chunks = diffArrays(keysOf(old, before), keysOf(next, after), { maxEditLength: MAX_EDITS });
  if (!chunks)
    return [...before.map((each) => ({ before: each })), ...after.map((each) => ({ after: each }))];
  let oldIndex = 0;
  let newIndex = 0;
  return chunks.flatMap(({ added, removed, value }) =>
    value.map(() => ({
      before: added ? undefined : before[oldIndex++],
      after: removed ? undefined : after[newIndex++],
    })),
  );
}

function compareStatements(comparing: Comparing, before: Syntax, after: Syntax): void {
  const { old, next, edits } = comparing;
  if (
    textOf(old, before) === textOf(next, after) &&
    columnOf(old, before) === columnOf(next, after)
  ) {
    const [first, last] = linesOf(old, before);
    const shift = linesOf(next, after)[0] - first;
    for (let line = first; line <= last; line++) move(comparing, line, line + shift);
    return;
  }
  const [first, last] = headerLinesOf(old, before);
  for (let line = first; line <= last; line++) move(comparing, line, headerLinesOf(next, after)[0]);

  const differs = (annotations: "with" | "without") =>
    fingerprintOf(old, before, annotations) !== fingerprintOf(next, after, annotations);
  if (differs("without") || (isFunction(before) && meaningChanged(comparing, before, after))) {
    edits.push({ kind: "redefined", before, after });
  } else if (differs("with")) edits.push({ kind: "annotation", owner: before });

  const [oldParts, newParts] = [partsOf(before), partsOf(after)];
  if (oldParts.body)
    compareBlocks(comparing, before, oldParts.body.children, newParts.body?.children ?? []);
  if (oldParts.clauses.length + newParts.clauses.length === 0) return;

  const clauses = align(comparing, oldParts.clauses, newParts.clauses);
  // Only the branches of an `if` in a function show in the lines who came as far as each.
  const isTraced = before.type === "if_statement" && placeOf(before).in === "function";
  if (isTraced || clauses.every((pair) => pair.before && pair.after)) {
    compareBlocks(comparing, before, oldParts.clauses, newParts.clauses);
  } else {
    edits.push(
      { kind: "removed", before },
      { kind: "added", after, anchor: before, owner: before },
    );
  }
}

/** A `yield`, a `global` or a new local changes lines that it does not stand on. */
function meaningChanged({ old, next }: Comparing, before: Syntax, after: Syntax): boolean {
  const [was, is] = [traitsOf(old, before), traitsOf(next, after)];
  const names = new Set([...was.bound.keys(), ...is.bound.keys()]);
  return (
    was.yields !== is.yields ||
    [...names].some(
      (name) =>
        was.bound.get(name) !== is.bound.get(name) && was.used.has(name) && is.used.has(name),
    )
  );
}

function traitsOf(module: Module, definition: Syntax) {
  const body = blockOf(definition);
  const bound = [...scopeOf(bindingOf(module, definition)).names].map(
    ([name, bindings]) =>
      [name, bindings.some(({ kind }) => kind === "global") ? "global" : "local"] as const,
  );
  const variables = descendants(body).filter(
    ({ type, field, parent }) =>
      type === "identifier" &&
      field !== "attribute" &&
      !(field === "name" && parent?.type === "keyword_argument"),
  );
  return {
    yields: descendants(body, (child) => !opensScope(child)).some(({ type }) => type === "yield"),
    bound: new Map(bound),
    used: new Set(variables.map(({ text }) => text)),
  };
}

function move({ moves }: Comparing, from: number, to: number): void {
  const known = moves.get(from) ?? [];
  if (!known.includes(to)) moves.set(from, [...known, to]);
}

function textOf({ text }: Module, node: Syntax): string {
  return text.slice(node.start, node.end);
}

function columnOf({ text }: Module, node: Syntax): number {
  return node.start - text.lastIndexOf("\n", node.start);
}

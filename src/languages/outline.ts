import { LIMITS } from "../domain/limits.ts";
import type { Span } from "../domain/source.ts";
import type { Language, Source, Suite, Test } from "./definition.ts";
import type { Node } from "./parser.ts";
import { extentOf } from "./statements.ts";
import { childrenOf, fieldText, readable } from "./syntax.ts";

/** A test, or something that holds tests: a suite, any other statement, or the file. */
export type Part = Suite &
  Partial<Omit<Test, "last">> & {
    /** The names of the suites around it, then its own. */
    names: readonly string[];
    /** With its attributes. */
    span: Span;
    /** With its comments too. */
    cut: Span;
    /** It is a whole statement, so the code around it parses without it. */
    standsAlone: boolean;
    parent?: Part;
    /** Empty for a test. */
    children: Part[];
  };

type Outline = { file: Part; tests: Part[]; problem?: string };

/** The tests of a file, nested as they are written. A subtest counts as part of its test. */
export function outlineOf(root: Node, language: Language, source: Source): Outline {
  const whole = { start: 0, end: source.text.length };
  const file: Part = { names: [], span: whole, cut: whole, standsAlone: true, children: [] };
  const parts = new Map<number, Part>([[root.id, file]]);
  const blocks = new Map<number, { block: Node; owner: Part }>();
  const isStatement = (node: Node) => language.blocks.includes(node.parent?.type ?? "");

  function add(node: Node, { last, ...found }: Suite & Partial<Test>): Part {
    let statement = node;
    while (statement.parent && language.wrappers?.includes(statement.parent.type))
      statement = statement.parent;
    const standsAlone = isStatement(statement);
    const parent = holderOf(statement);
    const part: Part = {
      ...found,
      ...extentOf(statement, language, source.text, last),
      names: found.name === undefined ? parent.names : [...parent.names, found.name],
      standsAlone,
      parent,
      children: [],
    };
    parent.children.push(part);
    parts.set(node.id, part).set(statement.id, part);
    if (standsAlone && statement.parent)
      blocks.set(statement.parent.id, { block: statement.parent, owner: parent });
    return part;
  }

  function holderOf(node: Node): Part {
    for (let above = node.parent; above; above = above.parent) {
      const known = parts.get(above.id);
      if (known) return known;
      const suite = language.suites[above.type]?.(above, source);
      if (suite) return add(above, suite);
      if (isStatement(above)) return add(above, { stays: "other code may run it" });
    }
    return file;
  }

  const tests: Part[] = [];
  for (const { node, read } of readable(root, language.tests, source)) {
    if (node.startIndex < (tests.at(-1)?.span.end ?? 0)) continue;
    const test = read();
    if (!test) continue;
    if (isTooDeep(node))
      return { file, tests, problem: `it nests code more than ${LIMITS.syntaxDepth} levels deep` };
    tests.push(add(node, test));
  }

  for (const { block, owner } of blocks.values()) {
    const other = childrenOf(block).find(
      (node) =>
        !parts.has(node.id) && !language.isAttribute?.(node) && !isSetup(node, language, source),
    );
    if (other) owner.stays ??= `line ${other.startPosition.row + 1} holds other code`;
  }
  return { file, tests };
}

/** Those of the suites around a part come first. */
export function commentsAbove({ parent, cut, span }: Part, source: Source): string {
  return (parent ? commentsAbove(parent, source) : "") + source.text.slice(cut.start, span.start);
}

/** A method that is named like a test may be one to a runner that is configured otherwise. */
function isSetup(node: Node, language: Language, source: Source): boolean {
  const isMethod = /function|method/.test(node.type) && node.parent?.parent !== null;
  return language.isSetup(node, source) && !(isMethod && /^test./.test(fieldText(node, "name")));
}

function isTooDeep(node: Node): boolean {
  let above: Node | null = node.tree.rootNode;
  for (let depth = 0; above && above.id !== node.id; depth++) {
    if (depth > LIMITS.syntaxDepth) return true;
    above = above.childWithDescendant(node);
  }
  return false;
}

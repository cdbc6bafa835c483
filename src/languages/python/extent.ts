import { memoizeWeakly } from "../../domain/memo.ts";
import { anyOf } from "../../domain/patterns.ts";
import type { Span } from "../../domain/source.ts";
import {
  firstOffset,
  indentOf,
  isBlank,
  type Line,
  lineAround,
  linesAbove,
  linesBelow,
} from "../lines.ts";
import type { Module } from "./codebase/scope.ts";
import type { Syntax } from "./codebase/syntax.ts";

const BANNER = /^#\s*(?:[-=*~_#+─━═]{2,}|%%|(?:end)?region\b)|[-=*~#─━═]{3,}\s*$/;
const DIRECTIVE = anyOf([
  /^#!|^#.*coding[:=]/,
  /^#\s*fmt: ?o(?:n|ff)/,
  /^#\s*(?:ruff|flake8|pylint|mypy|pyright|isort|yapf):(?! ?disable-next)/,
]);
const HEADING = anyOf(
  [
    // "Edge cases", "Section 2", "The following tests", "The tests below".
    /^#\s*(?:[\w/-]+ ){0,3}(?:tests|cases)\b/,
    /^#\s*section\b/,
    /^#.*\b(?:following|these|all) (?:\w+ )?tests\b/,
    /^#.*\btests below\b/,
  ],
  "i",
);

/** A statement's whole lines, with the comments that are its own: above it, and trailing its body. */
export function extentOf(module: Module, statement: Syntax): Span {
  const first = commentsAbove(module, statement)[0] ?? lineAround(module.text, statement.start);
  return { start: first.start, end: endOf(module, statement) };
}

/** The comment lines that touch a statement from above, less those that speak for more than it. */
export function commentsAbove(module: Module, statement: Syntax): Line[] {
  const { text } = module;
  const top = lineAround(text, statement.start);
  const own: Line[] = [];
  for (const line of linesAbove(text, top.start)) {
    const indent = indentOf(line.text);
    if (indent !== indentOf(top.text) || !commentStarts(module).has(line.start + indent.length))
      break;
    const comment = line.text.trim();
    if (BANNER.test(comment) || DIRECTIVE.test(comment)) break;
    // A heading may run over several lines, and so may a licence at the top of the file.
    if (HEADING.test(comment) || line.start === firstOffset(text)) return [];
    own.push(line);
  }
  return headsRun(module, statement) ? [] : own.reverse();
}

/** A comment above imports or constants that follow one another is about all of them. */
function headsRun(module: Module, statement: Syntax): boolean {
  if (statement.type.endsWith("_definition")) return false;
  const [next] = linesBelow(module.text, endOf(module, statement));
  return !!statement.imports || (!!next && !/^\s*([#"']|$)/.test(next.text));
}

function endOf({ text }: Module, statement: Syntax): number {
  const depth = indentOf(lineAround(text, statement.start).text).length;
  let { end } = lineAround(text, statement.end - 1);
  for (const line of linesBelow(text, end)) {
    if (isBlank(line.text)) continue;
    const indent = indentOf(line.text).length;
    if (indent <= depth || line.text[indent] !== "#") break;
    end = line.end;
  }
  return end;
}

/** False for the statements of `a; b` and of `if a: b`. */
export function ownsItsLines({ text }: Module, statement: Syntax): boolean {
  const before = text.slice(lineAround(text, statement.start).start, statement.start);
  const after = text.slice(statement.end, lineAround(text, statement.end - 1).end);
  return isBlank(before) && /^\s*(#|$)/.test(after);
}

const commentStarts = memoizeWeakly(
  (module: Module) => new Set(module.comments.map(({ start }) => start)),
);

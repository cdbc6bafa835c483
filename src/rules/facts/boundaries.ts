import { memoizeWeakly } from "../../domain/memo.ts";
import { docstringOf } from "../../languages/python/codebase/definitions.ts";
import { literalTruth, numberValue } from "../../languages/python/codebase/literals.ts";
import { assignedValue } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { bodyNodes } from "./assertions.ts";
import { dependenciesOf, isTestCode } from "./uses.ts";

const SAYS_BOUNDARY =
  /boundar(y|ies)|off.by.one|(at|over|under|above|below).(the.)?(limit|max|min|threshold)/i;

/** Whether the test passes a value at an edge: next to a limit in the code it calls, zero or empty. */
export function probesBoundary(test: PythonTest): boolean {
  const { name, node } = test.definition;
  if (SAYS_BOUNDARY.test(`${name} ${docstringOf(node)}`)) return true;
  const called = dependenciesOf(test.definition).filter((each) => !isTestCode(each));
  if (called.length === 0) return false;
  const limits = called.flatMap(limitsIn);
  return bodyNodes(test)
    .filter(
      ({ parent, field }) =>
        parent?.type === "argument_list" ||
        (field === "value" && parent?.type === "keyword_argument"),
    )
    .map((argument) => assignedValue(test.scope, argument).node)
    .some((value) => {
      const number = numberValue(value);
      if (number === undefined)
        return literalTruth(value) === false && !/^(false|none)$/.test(value.type);
      return number === 0 || limits.some((limit) => Math.abs(limit - number) <= 1);
    });
}

/** The numbers that a definition compares something with by size. */
const limitsIn = memoizeWeakly(({ node, scope }: Binding): number[] =>
  descendants(node)
    .filter(
      ({ type, tokens }) =>
        type === "comparison_operator" && tokens.some((token) => /^[<>]/.test(token)),
    )
    .flatMap(({ children }) => children)
    .flatMap((operand) => numberValue(assignedValue(scope, operand).node) ?? []),
);

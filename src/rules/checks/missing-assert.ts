import {
  ancestors,
  calledName,
  expressionOf,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { bodyNodes, expectedErrorAround, lineOf, managersOf, quote } from "../facts/assertions.ts";
import { repairRule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

/** A condition that is worked out, and then dropped or returned where `assert` was meant. */
export const missingAssert = repairRule("missing-assert", (test) => {
  for (const statement of bodyNodes(test)) {
    const where = () => `${quote(test, statement)} on line ${lineOf(test, statement)}`;
    const [first] = statement.children;
    if (statement.type === "return_statement" && (isCondition(first) || first?.type === "false")) {
      return `${where()} checks nothing, since pytest ignores what a test returns. Use \`assert\`.`;
    }
    // `a == b, "message"` is an assert that lost its keyword too.
    if (
      statement.type === "expression_statement" &&
      isCondition(first) &&
      !isRunForItsEffect(statement, test)
    ) {
      return `${where()} drops its result. Put \`assert\` before it.`;
    }
    if (
      /^(raises|warns)$/.test(calledName(expressionOf(statement))) &&
      first?.children[1]?.children.every(
        (argument, index) => index === 0 || argument.type === "keyword_argument",
      )
    ) {
      return `${where()} checks nothing outside a \`with\` statement.`;
    }
  }
  return undefined;
});

function isCondition(node: Syntax | undefined): boolean {
  if (node?.type === "boolean_operator") return node.children.every(isCondition);
  const isBuiltinTest =
    node?.children[0]?.type === "identifier" && /^(isinstance|issubclass)$/.test(calledName(node));
  return isBuiltinTest || node?.type === "comparison_operator" || node?.type === "not_operator";
}

/** A comparison may be there to raise, to warn, or to show that it does neither. */
function isRunForItsEffect(statement: Syntax, test: PythonTest): boolean {
  const around = ancestors(statement, test.definition.node);
  return (
    expectedErrorAround(statement, test) !== undefined ||
    around.some(({ type }) => type === "try_statement") ||
    around.flatMap(managersOf).some((manager) => /raise|warn|deprecat/i.test(calledName(manager)))
  );
}

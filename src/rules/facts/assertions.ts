import { memoizeWeakly } from "../../domain/memo.ts";
import { membersOf } from "../../languages/python/codebase/classes.ts";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import { literalTruth } from "../../languages/python/codebase/literals.ts";
import {
  ancestors,
  calledName,
  descendants,
  field,
  opensScope,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { lineAt } from "../../languages/python/codebase/test-cases.ts";
import type { PythonTest } from "../suite.ts";
import { type Code, dependenciesOf, isTestCode, usesOf, withHelpers } from "./uses.ts";

const CHECKING_CALL = /^_*(assert|fail$|raises$|warns$|deprecated_call$)/;
const QUOTE_LENGTH = 80;

/** An `assert`, a `raise`, or a call such as `pytest.raises` or `mock.assert_called`. */
export function isCheck(node: Syntax): boolean {
  if (node.type === "assert_statement") return literalTruth(node.children[0]) !== true;
  return node.type === "raise_statement" || CHECKING_CALL.test(calledName(node));
}

/** A check that fails whenever it is reached, and so is meant never to run. */
export function isTripwire(node: Syntax): boolean {
  if (node.type === "assert_statement") return literalTruth(node.children[0]) === false;
  return node.type === "raise_statement" || calledName(node) === "fail";
}

/** Every node of the test's body, less the functions and classes defined in it. */
export function bodyNodes(test: PythonTest): Syntax[] {
  return descendants(blockOf(test.definition.node), (child) => !opensScope(child));
}

export const checksOf = memoizeWeakly((test: PythonTest): Syntax[] =>
  bodyNodes(test).filter(isCheck),
);

/** Whether the code checks anything, itself or through a helper. */
export const holdsCheck = memoizeWeakly((code: Code): boolean =>
  withHelpers(code).some(({ node }) => descendants(node).some(isCheck)),
);

/** Whether a helper function, or a method of its class, checks for the test. */
export function checksThroughHelper({ definition }: PythonTest): boolean {
  const { owner } = definition.scope;
  const methods = usesOf(definition).flatMap(({ parts: [name, member = ""] }) =>
    name === "self" && owner ? (membersOf(owner).get(member) ?? []) : [],
  );
  return [...dependenciesOf(definition).filter(isTestCode), ...methods].some(holdsCheck);
}

/** The expression that a check needs to be true. */
export function conditionOf(check: Syntax): Syntax | undefined {
  if (check.type === "assert_statement") return check.children[0];
  return calledName(check) === "assertTrue" ? positionalArguments(check)[0] : undefined;
}

/** The calls that a `with` statement enters. */
export function managersOf(statement: Syntax): Syntax[] {
  const items = statement.type === "with_statement" ? (statement.children[0]?.children ?? []) : [];
  return items.flatMap((item) => {
    const value = field(item, "value");
    return (value?.type === "as_pattern" ? value.children[0] : value) ?? [];
  });
}

/** The `pytest.raises(...)` or `self.assertRaises(...)` whose block holds the node. */
export function expectedErrorAround(node: Syntax, test: PythonTest): Syntax | undefined {
  return ancestors(node, test.definition.node)
    .flatMap((outer) => (outer.field === "body" && outer.parent ? managersOf(outer.parent) : []))
    .find((call) => /^(raises$|assertRaises)/.test(calledName(call)));
}

export function lineOf(test: PythonTest, node: Syntax): number {
  return lineAt(test.module, node.start);
}

/** The node's source in backticks, on one short line. */
export function quote(test: PythonTest, node: Syntax): string {
  const text = test.module.text.slice(node.start, node.end).replace(/\s+/g, " ");
  return `\`${text.length > QUOTE_LENGTH ? `${text.slice(0, QUOTE_LENGTH)}…` : text}\``;
}

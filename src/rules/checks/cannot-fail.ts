import { docstringOf } from "../../languages/python/codebase/definitions.ts";
import {
  isLiteral,
  literalTruth,
  numberValue,
  stringValue,
} from "../../languages/python/codebase/literals.ts";
import {
  calledName,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import {
  bodyNodes,
  checksOf,
  conditionOf,
  holdsCheck,
  lineOf,
  quote,
} from "../facts/assertions.ts";
import { fingerprint } from "../facts/fingerprint.ts";
import { isSelfContained } from "../facts/self-contained.ts";
import { citesBug } from "../protections.ts";
import { repairRule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

const OPPOSITES: Record<string, string> = { "==": "!=", is: "is not", in: "not in" };
/** Such a test compares a thing with itself on purpose. */
const ABOUT_SAMENESS =
  /determin|stab(le|ility)|idempot|cach|memo|same|consist|equality|(\b|_)eq(\b|_)|hash|single|repeat|reproduc|ident|reflex|twice|compar|nan|pure/i;

/** An assert that holds whatever the code under test does. */
export const cannotFail = repairRule("cannot-fail", (test) => {
  for (const check of bodyNodes(test)) {
    const why = whyItHolds(check, test);
    if (why) return `${quote(test, check)} on line ${lineOf(test, check)} cannot fail: ${why}.`;
  }
  const isHollow =
    citesBug(test) &&
    isSelfContained(test) &&
    !test.case.collectedAs &&
    !test.definition.scope.owner;
  return isHollow
    ? "Cites a bug, but runs no project code, so it would not notice the bug's return."
    : undefined;
});

function whyItHolds(check: Syntax, test: PythonTest): string | undefined {
  const [first, second] = positionalArguments(check);
  const isOnlyCheck = () => checksOf(test).every((other) => other === check);
  if (
    calledName(check) === "assertTrue" &&
    second &&
    isLiteral(second) &&
    stringValue(second) === undefined
  ) {
    return "the second argument is only the message, and is not compared";
  }
  const condition = conditionOf(check);
  if (condition?.type === "true" || numberValue(condition)) {
    return holdsCheck(test.definition) && !isOnlyCheck()
      ? undefined
      : "the test checks nothing else";
  }
  if (
    condition?.type === "comparison_operator" &&
    condition.children.length === 2 &&
    /^(==|is|<=|>=)$/.test(condition.tokens[0] ?? "")
  ) {
    const [left, right] = condition.children;
    if (comparesWithItself(left, right, test) && isOnlyCheck())
      return "both sides are the same expression";
  }
  if (
    calledName(check) === "assertEqual" &&
    comparesWithItself(first, second, test) &&
    isOnlyCheck()
  ) {
    return "both sides are the same expression";
  }
  return condition && whyAlwaysTrue(condition, test);
}

function comparesWithItself(
  left: Syntax | undefined,
  right: Syntax | undefined,
  test: PythonTest,
): boolean {
  const purpose = `${test.case.name} ${docstringOf(test.definition.node)}`;
  return (
    isSame(left, right, test) && !ABOUT_SAMENESS.test(purpose) && !/^[A-Z]/.test(calledName(left))
  );
}

function isSame(
  left: Syntax | undefined,
  right: Syntax | undefined,
  { module }: PythonTest,
): boolean {
  if (!left || left.type !== right?.type) return false;
  return fingerprint(left, module, () => undefined) === fingerprint(right, module, () => undefined);
}

function whyAlwaysTrue(condition: Syntax, test: PythonTest): string | undefined {
  const { type, tokens, children } = condition;
  const [left, right] = children;
  if (type === "tuple" && children.length > 0)
    return "a tuple is always true; drop the parentheses";
  if (type === "lambda" || type === "generator_expression")
    return `a ${type === "lambda" ? "lambda" : "generator"} is always true`;
  if (
    literalTruth(condition) ||
    (type === "string" && children.some((part) => part.type === "string_content"))
  ) {
    return `${quote(test, condition)} is always true`;
  }
  if (
    type === "list_comprehension" &&
    left?.type === "comparison_operator" &&
    !children.some((part) => part.type === "if_clause")
  ) {
    return "a list of results is true even if they are all false; wrap it in `all`";
  }
  if (
    calledName(condition) === "isinstance" &&
    positionalArguments(condition)[1]?.text === "object"
  ) {
    return "everything is an `object`";
  }
  if (!left || !right) return undefined;
  if (type === "comparison_operator" && children.length === 2)
    return whyComparisonHolds(left, tokens[0], right);
  if (type !== "boolean_operator") return undefined;
  const [whyLeft, whyRight] = [whyAlwaysTrue(left, test), whyAlwaysTrue(right, test)];
  if (tokens[0] === "and") return whyLeft && whyRight;
  const isExhaustive = negates(left, right, test) || negates(right, left, test);
  return whyLeft ?? whyRight ?? (isExhaustive ? "one side or the other is always true" : undefined);
}

function whyComparisonHolds(
  left: Syntax,
  operator: string | undefined,
  right: Syntax,
): string | undefined {
  if (operator === "<=" || operator === "<")
    return whyComparisonHolds(right, operator.replace("<", ">"), left);
  const bound = numberValue(right);
  if (bound === undefined || !/^(len|abs|count)$/.test(calledName(left))) return undefined;
  const holds =
    operator === ">=" ? bound <= 0 : (operator === ">" || operator === "!=") && bound < 0;
  return holds ? `\`${calledName(left)}\` is never negative` : undefined;
}

function negates(plain: Syntax, negated: Syntax, test: PythonTest): boolean {
  if (negated.type === "not_operator") return isSame(plain, negated.children[0], test);
  return (
    plain.type === "comparison_operator" &&
    negated.type === plain.type &&
    OPPOSITES[plain.tokens.join()] === negated.tokens.join() &&
    plain.children.every((operand, index) => isSame(operand, negated.children[index], test))
  );
}

import { doesNothing } from "../../languages/python/codebase/definitions.ts";
import {
  calledName,
  descendants,
  field,
  keywordArgument,
  opensScope,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { bodyNodes, checksOf, isCheck, lineOf, managersOf, quote } from "../facts/assertions.ts";
import { usesOf } from "../facts/uses.ts";
import { repairRule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

const CATCHES_ASSERTS = /^(AssertionError|Exception|BaseException)$/;

/** A `try` or a `suppress` that lets the test pass when its checks fail, or when no error comes. */
export const swallowedFailure = repairRule("swallowed-failure", (test) => {
  for (const node of bodyNodes(test)) {
    const reason = node.type === "try_statement" ? flawOfTry(node, test) : flawOfWith(node, test);
    if (reason) return reason;
  }
  return undefined;
});

function flawOfWith(statement: Syntax, test: PythonTest): string | undefined {
  const manager = managersOf(statement).find((call) =>
    calledName(call) === "suppress"
      ? positionalArguments(call).some(catchesAsserts)
      : expectsAnyError(call),
  );
  return manager &&
    checksIn(field(statement, "body")).some(({ type }) => type !== "raise_statement")
    ? `${quote(test, manager)} on line ${lineOf(test, manager)} hides every failed assert in its block.`
    : undefined;
}

function expectsAnyError(call: Syntax): boolean {
  const [error] = positionalArguments(call);
  return (
    calledName(call) === "raises" && error?.text === "Exception" && !keywordArgument(call, "match")
  );
}

function flawOfTry(statement: Syntax, test: PythonTest): string | undefined {
  const handlers = statement.children.filter(({ type }) => type === "except_clause");
  const body = field(statement, "body");
  // A test may raise an error only to have one in hand.
  const guarded = checksIn(body).filter(
    (check) =>
      check.type !== "raise_statement" || calledName(check.children[0]) === "AssertionError",
  );
  const catcher = handlers.find(
    (handler) => !field(handler, "value") || catchesAsserts(field(handler, "value")),
  );
  // `pytest.fail` and `pytest.raises` raise what only a bare `except` catches.
  const caught = guarded.filter(
    (check) => !field(catcher, "value") || !/^(fail|raises|warns)$/.test(calledName(check)),
  );
  if (
    catcher &&
    caught.length > 0 &&
    onlyCarriesOn(catcher) &&
    !isInLoop(statement) &&
    !hasElse(statement)
  ) {
    return `The \`except\` on line ${lineOf(test, catcher)} catches the failure of the assert above it, so the test passes either way.`;
  }

  const [handler] = handlers;
  const checks = checksOf(test);
  const onlyHandlersCheck = checks.every(({ start }) =>
    handlers.some((each) => each.start <= start && start < each.end),
  );
  if (
    !handler ||
    !onlyHandlersCheck ||
    !handlers.every((each) => expectsError(each) || onlyCarriesOn(each))
  )
    return undefined;
  if (
    statement !== test.steps.at(-1) ||
    !body ||
    !callsProject(body, test) ||
    hasElse(statement) ||
    handlers.some(skips)
  )
    return undefined;
  return `Passes whether or not the code in the \`try\` on line ${lineOf(test, statement)} raises. Use \`pytest.raises\`, or drop the \`try\`.`;
}

/** The project's code, or a fixture or variable that may lead to it, as opposed to `1 / 0`. */
function callsProject({ start, end }: Syntax, test: PythonTest): boolean {
  return usesOf(test.definition).some(
    ({ node, target, bindings }) =>
      start <= node.start &&
      node.end <= end &&
      (target ? target.kind === "defined" : bindings[0]?.kind !== "function"),
  );
}

function checksIn(node: Syntax | undefined): Syntax[] {
  return node ? descendants(node, (child) => !opensScope(child)).filter(isCheck) : [];
}

function catchesAsserts(errors: Syntax | undefined): boolean {
  const named = errors?.type === "as_pattern" ? errors.children[0] : errors;
  return !!named && descendants(named).some(({ text }) => CATCHES_ASSERTS.test(text));
}

/** The handler neither fails nor notes the failure for a later check. */
function onlyCarriesOn(handler: Syntax): boolean {
  return (handler.children.at(-1)?.children ?? []).every(
    (statement) =>
      doesNothing(statement) ||
      /^(return|continue)_statement$/.test(statement.type) ||
      (statement.type === "assert_statement" && !isCheck(statement)) ||
      /^(print(_exc)?|skip|xfail|debug|info|warn(ing)?|error|exception)$/.test(
        calledName(statement.children[0]),
      ),
  );
}

/** Its asserts are about the error's details, as if the error were sure to come. */
function expectsError(handler: Syntax): boolean {
  const asserts = checksIn(handler);
  const isPositive = ({ type, children: [condition] }: Syntax) =>
    type === "assert_statement" && /^(in|==)$/.test(condition?.tokens.join() ?? "");
  return asserts.length > 0 && asserts.every(isPositive);
}

function skips(handler: Syntax): boolean {
  return descendants(handler).some((node) => /^(skip|xfail)/.test(calledName(node)));
}

function hasElse(statement: Syntax): boolean {
  return statement.children.some(
    (clause) => clause.type === "else_clause" && checksIn(clause).length > 0,
  );
}

/** A loop that tries again until the asserts hold. */
function isInLoop(statement: Syntax): boolean {
  return descendants(statement).some(
    ({ type }) =>
      type === "break_statement" ||
      (type === "return_statement" && /^(for|while)_/.test(statement.parent?.parent?.type ?? "")),
  );
}

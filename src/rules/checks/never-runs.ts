import { memoizeWeakly } from "../../domain/memo.ts";
import { isLiteral, literalTruth } from "../../languages/python/codebase/literals.ts";
import {
  ancestors,
  calledName,
  descendants,
  dottedName,
  field,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import {
  checksOf,
  checksThroughHelper,
  conditionOf,
  expectedErrorAround,
  isTripwire,
  lineOf,
  quote,
} from "../facts/assertions.ts";
import { sourceOf, usesOf } from "../facts/uses.ts";
import { repairRule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

const ABOUT_THE_MACHINE =
  /\b(sys|os|platform|shutil)\.|environ|version|^[A-Z_]+$|\b(IS|HAS|ON)_[A-Z]|\bWIN|\bPY\d|(is|on)_(win|mac|linux|posix|root)/;
const ABOUT_ABSENCE = /_(no|never|without|absent|removed)(_|$)/;
const AFTER_THE_ERROR = "the call before it raises, which ends the block. Move it below the block";

type Ran = (node: Syntax) => boolean;

/** An assert that the test never reaches, by the look of its code or by its run. */
export const neverRuns = repairRule("assert-never-runs", (test, audit) => {
  const run = audit.measured(test);
  const lines = new Set(run?.outcome === "passed" ? run.lines[test.module.path] : []);
  const ran: Ran = (node) => lines.has(lineOf(test, statementOf(node)));
  // With no line of its own seen, the test's body ran where it could not be observed.
  const wasSeen = test.steps.some(ran);

  for (const check of checksOf(test).filter((each) => !isTripwire(each))) {
    const why =
      whyUnreachable(check, test) ?? (wasSeen && !ran(check) && whyItMatters(check, test, ran));
    if (why) return `${quote(test, check)} on line ${lineOf(test, check)} never runs: ${why}.`;
  }
  const uncalled = uncalledChecker(test);
  return uncalled && `Its asserts are in \`${uncalled}\`, which it defines and never calls.`;
});

function statementOf(node: Syntax): Syntax {
  return [node, ...ancestors(node)].find(({ parent }) => parent?.type === "block") ?? node;
}

function whyUnreachable(check: Syntax, test: PythonTest): string | undefined {
  for (const node of [check, ...ancestors(check, test.definition.node)]) {
    const { parent } = node;
    if (parent?.type === "block" && exitOf(parent) < node.start)
      return "a `return` or a `raise` comes before it";
    if (node.field === "consequence" && literalTruth(field(parent, "condition")) === false)
      return "its condition is always false";
    if (
      node.field === "body" &&
      parent?.type === "for_statement" &&
      literalTruth(field(parent, "right")) === false
    )
      return "its loop is over nothing";
  }
  const expected = expectedErrorAround(check, test);
  const caught =
    expected?.parent?.type === "as_pattern" ? descendants(expected.parent).at(-1)?.text : undefined;
  const readsError = descendants(check).some(
    (node) => dottedName(node)?.[0] === caught && caught !== undefined,
  );
  return readsError ? AFTER_THE_ERROR : undefined;
}

/** Where the first statement that always leaves the block starts. */
const exitOf = memoizeWeakly(
  (block: Syntax): number =>
    block.children.find(({ type }) => /^(return|raise|continue|break)_statement$/.test(type))
      ?.start ?? block.end,
);

/** Many asserts rightly do not run: those for other machines, other outcomes, or things that should not be there. */
function whyItMatters(check: Syntax, test: PythonTest, ran: Ran): string | undefined {
  const around = ancestors(check, test.definition.node);
  const conditions = around.flatMap((node) => field(node, "condition") ?? []);
  if (around.some(({ type }) => type === "except_clause") || dependsOnTheMachine(check, test))
    return undefined;

  const expected = expectedErrorAround(check, test);
  if (expected && ran(expected)) {
    const expectsFailure = positionalArguments(expected).some(
      ({ text }) => text === "AssertionError",
    );
    return expectsFailure ? undefined : AFTER_THE_ERROR;
  }
  if (ABOUT_ABSENCE.test(test.definition.name)) return undefined;

  const checksNothing = !checksOf(test).some(ran) && !checksThroughHelper(test);
  const isPositive = !/^(not|not in|!=)$/.test(conditionOf(check)?.tokens.join() ?? "");
  if (conditions.length > 0) {
    // "If the file is there, it lacks this" is satisfied when it is not there.
    if (
      !isPositive &&
      conditions.some((each) => /^(exists|is_?file|is_?dir)$/.test(calledName(each)))
    )
      return undefined;
    const probesAttribute =
      conditions.some((each) => calledName(each) === "hasattr") &&
      !around.some((node) => field(node, "alternative"));
    return checksNothing || (probesAttribute && isPositive)
      ? "the condition around it was never met"
      : undefined;
  }
  const loop = around.findLast(({ type }) => type === "for_statement");
  if (loop && ran(loop) && !field(loop, "body")?.children.some(ran)) {
    return isPositive || (checksNothing && !looksForItsInput(check))
      ? "its loop had nothing to go over"
      : undefined;
  }
  return checksNothing ? "the test never got that far" : undefined;
}

/** "What went in is in none of the results" is satisfied when there are none. */
function looksForItsInput(check: Syntax): boolean {
  const condition = conditionOf(check);
  const [needle] = condition?.tokens.join() === "not in" ? condition.children : [];
  return needle !== undefined && !isLiteral(needle);
}

/** Whether an `if` around the check, or one before it that may leave early, asks about the machine. */
function dependsOnTheMachine(check: Syntax, test: PythonTest): boolean {
  const earlier = test.steps.filter(({ end }) => end < check.start);
  return [...ancestors(check, test.definition.node), ...earlier]
    .flatMap((node) => field(node, "condition") ?? [])
    .some((node) => ABOUT_THE_MACHINE.test(sourceOf({ scope: test.scope, node })));
}

/** An undecorated inner function that holds all of the test's asserts, and is never mentioned. */
function uncalledChecker(test: PythonTest): string | undefined {
  if (checksOf(test).length > 0) return undefined;
  const mentioned = new Set(usesOf(test.definition).map(({ node }) => node.text));
  return [...test.scope.names.values()]
    .flat()
    .find(
      ({ kind, node, name }) =>
        kind === "function" &&
        node.type === "function_definition" &&
        !mentioned.has(name) &&
        descendants(node).some(({ type }) => type === "assert_statement"),
    )?.name;
}

import { memoizeWeakly } from "../../domain/memo.ts";
import { literalTruth } from "../../languages/python/codebase/literals.ts";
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
  expectedErrorAround,
  isTripwire,
  lineOf,
  quote,
} from "../facts/assertions.ts";
import { usesOf } from "../facts/uses.ts";
import { repairRule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

const ABOUT_THE_MACHINE =
  /\b(sys|os|platform|shutil)\.|environ|version|^[A-Z_]+$|\b(IS|HAS|ON)_[A-Z]|\bWIN|\bPY\d|(is|on)_(win|mac|linux|posix|root)/;

/** An assert that the test never reaches, by the look of its code or by its run. */
export const neverRuns = repairRule("assert-never-runs", (test, audit) => {
  const checks = checksOf(test).filter((check) => !isTripwire(check));
  const run = audit.measured(test);
  const lines = run?.outcome === "passed" ? new Set(run.lines[test.module.path]) : undefined;
  // With no line of its own seen, the test's body ran where it could not be observed.
  const wasSeen = test.steps.some((step) => lines?.has(lineOf(test, step)));
  const ran = (check: Syntax) => lines?.has(lineOf(test, statementOf(check))) === true;

  for (const check of checks) {
    const why =
      whyUnreachable(check, test) ??
      (wasSeen && !ran(check) ? whyItMatters(check, test, checks.some(ran)) : undefined);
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
  return readsError
    ? "the call before it raises, which ends the block. Move it below the block"
    : undefined;
}

/** Where the first statement that always leaves the block starts. */
const exitOf = memoizeWeakly(
  (block: Syntax): number =>
    block.children.find(({ type }) => /^(return|raise|continue|break)_statement$/.test(type))
      ?.start ?? block.end,
);

/** Many asserts rightly do not run: those for other machines, other outcomes, or things that should not be there. */
function whyItMatters(check: Syntax, test: PythonTest, othersRan: boolean): string | undefined {
  const around = ancestors(check, test.definition.node);
  const conditions = around.flatMap((node) => field(node, "condition") ?? []);
  const earlyExits = test.steps
    .filter(({ type, end }) => type === "if_statement" && end < check.start)
    .flatMap((step) => field(step, "condition") ?? []);
  const text = (node: Syntax) => test.module.text.slice(node.start, node.end);
  if ([...conditions, ...earlyExits].some((condition) => ABOUT_THE_MACHINE.test(text(condition))))
    return undefined;
  if (around.some(({ type }) => type === "except_clause")) return undefined;

  const expected = expectedErrorAround(check, test);
  if (expected && !positionalArguments(expected).some(({ text }) => text === "AssertionError")) {
    return "the call before it raises, which ends the block. Move it below the block";
  }
  const probesAttribute =
    conditions.some((condition) => calledName(condition) === "hasattr") &&
    !around.some((node) => field(node, "alternative"));
  if (!probesAttribute && (othersRan || checksThroughHelper(test))) return undefined;
  if (conditions.length > 0) return "the condition around it was never met";
  return around.some(({ type }) => type === "for_statement")
    ? "its loop had nothing to go over"
    : "the test ended before it";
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

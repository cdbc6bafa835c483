import { memoizeWeakly } from "../../domain/memo.ts";
import { literalTruth, stringValue } from "../../languages/python/codebase/literals.ts";
import { outsideName } from "../../languages/python/codebase/names.ts";
import type { Module, Scope } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  expressionOf,
  keywordArgument,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { fixturesOf } from "./fixtures.ts";
import { decoratorMarks, inheritedMarks, type Mark, marksNamed } from "./marks.ts";
import { effectsOf, SETUP_NAME, supportOf } from "./setting.ts";
import { type Code, withHelpers } from "./uses.ts";

/** The mark or call that skips the test on every machine. */
export const permanentSkip = memoizeWeakly((test: PythonTest): Syntax | undefined => {
  const ofSites = test.sites.map(
    ({ holder }) => inheritedMarks(holder).find(alwaysSkips)?.node ?? moduleSkip(holder.module),
  );
  return (
    decoratorMarks(test.definition).find(alwaysSkips)?.node ??
    leadingSkip(test) ??
    (ofSites.every(Boolean) ? ofSites[0] : undefined)
  );
});

const moduleSkip = memoizeWeakly((module: Module): Syntax | undefined =>
  effectsOf(module)
    .map(({ node }) => expressionOf(node))
    .find((call) => call && isSkipCall(module.scope, call)),
);

function leadingSkip({ steps, scope }: PythonTest): Syntax | undefined {
  const call = expressionOf(steps.find(({ imports }) => !imports));
  return call && isSkipCall(scope, call) ? call : undefined;
}

function alwaysSkips({ name, node }: Mark): boolean {
  const [condition] = positionalArguments(node);
  if (name !== "skipif" || stringValue(condition) !== undefined) return name === "skip";
  return literalTruth(condition) === (calledName(node) !== "skipUnless");
}

function isSkipCall(scope: Scope, call: Syntax): boolean {
  return calledName(call) === "skipTest" || outsideName(scope, call) === "pytest.skip";
}

export function reasonOf(skip: Syntax): string | undefined {
  return stringValue(keywordArgument(skip, "reason") ?? positionalArguments(skip).at(-1));
}

/** Whether a machine, a package or a setting decides if the test runs. */
export function skipsConditionally(test: PythonTest): boolean {
  if (permanentSkip(test)) return false;
  if (marksNamed(test, "skipif").length > 0 || test.definition.conditional) return true;
  const requested = fixturesOf(test).requested.map(({ definition }) => definition);
  // A hook that skips by mark or option is about other tests as often as about this one.
  const setUp = supportOf(test).filter((code) => !("name" in code) || SETUP_NAME.test(code.name));
  return [test.definition, ...requested, ...setUp].some(maySkip);
}

const maySkip = memoizeWeakly((code: Code): boolean =>
  withHelpers(code).some(({ node, scope }) =>
    descendants(node).some(
      (each) =>
        /^(importorskip|skipif|skipTest|SkipTest)$/.test(calledName(each)) ||
        (calledName(each) === "skip" && outsideName(scope, each) !== ""),
    ),
  ),
);

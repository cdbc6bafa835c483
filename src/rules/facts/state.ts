import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorNames, membersOf } from "../../languages/python/codebase/classes.ts";
import { isImmutableLiteral } from "../../languages/python/codebase/literals.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { fixturesOf } from "./fixtures.ts";
import { changedNames, isConstant, isEmptyContainer, writesOutside } from "./mutations.ts";
import { proseOf } from "./prose.ts";
import { SETUP_NAME, surroundingsOf } from "./setting.ts";
import { type Code, dependenciesOf, isTestCode, sourceOf, usesOf, withHelpers } from "./uses.ts";

/** Running the same lines again is how a suite shows that nothing was left behind. */
const SAYS_ORDER_MATTERS =
  /leak|isolat|pollut|left.?(over|behind)|order.depend|(previous|earlier|preceding).test|(second|2nd).(run|call|time|use)|(runs?|called) twice|on purpose|deliberate|intentional/i;
const CACHED = /^functools\.(lru_)?cache$/;
/** How many calls deep into the code under test to look for state. */
const PROJECT_DEPTH = 2;

/**
 * Whether the test may read or leave something that outlives it. If so, its place in the order
 * matters, and running the same lines twice is not the same as running them once.
 */
export const sharesState = memoizeWeakly((test: PythonTest): boolean => {
  const { requested } = fixturesOf(test);
  if (SAYS_ORDER_MATTERS.test(proseOf(test.definition))) return true;
  if (requested.some(({ shared, definition }) => shared && !givesConstant(definition))) return true;
  if (withHelpers(test.definition).some(writesOutside) || usesClassState(test)) return true;
  const reset = new Set(resetsOf(test).flatMap(stateReachedBy));
  return [test, ...requested]
    .flatMap(({ definition }) => stateReachedBy(definition))
    .some((state) => !reset.has(state));
});

/** Whether the test, or the code that it calls, changes something that later tests may see. */
export function leavesTraces({ definition }: PythonTest): boolean {
  return [...withHelpers(definition), ...projectCodeReachedBy(definition)].some(writesOutside);
}

/** What runs anew before each test, and so is taken to put back the state that it touches. */
function resetsOf(test: PythonTest): Code[] {
  const isPerTest = (code: Code) =>
    "name" in code && SETUP_NAME.test(code.name) && !/class|module/i.test(code.name);
  return [
    ...fixturesOf(test).automatic.flatMap(({ shared, definition }) => (shared ? [] : definition)),
    ...test.sites.flatMap(({ holder }) => surroundingsOf(holder)).filter(isPerTest),
  ];
}

const stateReachedBy = memoizeWeakly((code: Code): Binding[] => [
  ...withHelpers(code)
    .flatMap(dependenciesOf)
    .filter((each) => isChanged(each) || isInstance(each) || isCached(each)),
  ...projectCodeReachedBy(code).filter(
    (each) => isChanged(each) || (isInstance(each) && isOfOwnClass(each)),
  ),
]);

function projectCodeReachedBy(code: Code): Binding[] {
  const called = (callers: readonly Code[]) =>
    callers.flatMap(dependenciesOf).filter((each) => !isTestCode(each));
  const reached = new Set(called(withHelpers(code)));
  for (let depth = 0; depth < PROJECT_DEPTH; depth++) {
    for (const next of called([...reached])) reached.add(next);
  }
  return [...reached];
}

function isCached(binding: Binding): boolean {
  return decoratorNames(binding).some((name) => CACHED.test(name));
}

/** An object that was made once, at import, and that calls may change. */
function isInstance({ kind, value }: Binding): boolean {
  return kind === "variable" && (!value || !isConstant(value));
}

function isOfOwnClass(variable: Binding): boolean {
  return (
    variable.value?.type === "call" && dependenciesOf(variable).some(({ kind }) => kind === "class")
  );
}

const isChanged = memoizeWeakly((binding: Binding): boolean => {
  const { scope, name, kind } = binding;
  // Decorators see the value that a name had at their own line.
  if (
    isTestCode(binding) &&
    scope.names
      .get(name)
      ?.slice(1)
      .some((each) => !each.conditional)
  )
    return true;
  if (!scope.owner && changedNames(scope.module).has(name)) return true;
  if (kind !== "class") return false;
  const members = [...membersOf(binding).values()].flat();
  return (
    members.some(({ value }) => isEmptyContainer(value)) ||
    SETS_CLASS_ATTRIBUTE.test(sourceOf(binding))
  );
});

const SETS_CLASS_ATTRIBUTE = /\b(cls|__class__|type\(self\))\.\w+(\[.*\])? *[-+|]?= /;

function givesConstant(fixture: Binding): boolean {
  return descendants(fixture.node)
    .filter(({ type }) => type === "return_statement" || type === "yield")
    .every(
      ({ children: [value] }) =>
        !value || isImmutableLiteral(value) || (value.type === "call" && isConstant(value)),
    );
}

function usesClassState(test: PythonTest): boolean {
  const readsSelf = usesOf(test.definition).some(
    ({ parts: [name, member] }) => name === "self" && !member?.startsWith("assert"),
  );
  if (!readsSelf) return false;
  const { requested, automatic } = fixturesOf(test);
  const members = test.sites
    .flatMap(({ holder }) => surroundingsOf(holder))
    .filter((code): code is Binding => "kind" in code && !!code.scope.owner);
  return (
    members.some((member) => isInstance(member) || /^set_?up_?class$/i.test(member.name)) ||
    [...requested, ...automatic].some(
      ({ shared, definition }) => shared && SETS_CLASS_ATTRIBUTE.test(sourceOf(definition)),
    )
  );
}

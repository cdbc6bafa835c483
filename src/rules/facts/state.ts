import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { isImmutableLiteral } from "../../languages/python/codebase/literals.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { fixturesOf } from "./fixtures.ts";
import { changedNames, isConstant, isEmptyContainer, writesOutside } from "./mutations.ts";
import { proseOf } from "./prose.ts";
import { projectCodeNear } from "./reach.ts";
import { SETUP_NAME, surroundingsOf } from "./setting.ts";
import { type Code, dependenciesOf, isTestCode, sourceOf, usesOf, withHelpers } from "./uses.ts";

/** Running the same lines again is how a suite shows that nothing was left behind. */
const SAYS_ORDER_MATTERS = [
  /leak|isolat|pollut|left.?(over|behind)|carr(y|ies).over|mutable.default|shared.(state|between|across)/i,
  /order.depend|(after|by|on).the.(previous|earlier|preceding).test|(last|prior|previous|earlier).(call|run|one's)/i,
  /(second|2nd).(run|call|time|use)|(runs?|called).twice|on.purpose|deliberate|intentional/i,
];
const SETS_CLASS_ATTRIBUTE = /\b(?:cls|__class__|type\(self\))\.(\w+)(?:\[.*\])? *[-+|]?= /g;
const FILLS_ATTRIBUTE =
  /\.(\w+)(?:\.(?:append|add|update|extend|insert|setdefault)\(|\[.*\] *[-+]?= )/g;

/**
 * Whether the test may read or leave something that outlives it. If so, its place in the order
 * matters, and running the same lines twice is not the same as running them once.
 */
export const sharesState = memoizeWeakly((test: PythonTest): boolean => {
  const { requested } = fixturesOf(test);
  if (SAYS_ORDER_MATTERS.some((phrase) => phrase.test(proseOf(test.definition)))) return true;
  if (requested.some(({ shared, definition }) => shared && !givesConstant(definition))) return true;
  if (leavesTraces(test) || usesClassState(test)) return true;
  const state = stateNear([test, ...requested].map(({ definition }) => definition));
  const reset = new Set(state.length > 0 ? stateNear(resetsOf(test)) : []);
  return state.some((each) => !reset.has(each));
});

/** Whether the test changes something that later tests may see. */
export function leavesTraces({ definition }: PythonTest): boolean {
  return withHelpers(definition).some(writesOutside);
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

function stateNear(codes: readonly Code[]): Binding[] {
  const testCode = codes.flatMap(withHelpers);
  const near = projectCodeNear(codes);
  const isOwnObject = (each: Binding) => isTestCode(each) && isInstance(each);
  return [
    ...testCode
      .flatMap(dependenciesOf)
      .filter((each) => isChanged(each) || isOwnObject(each) || isCached(each)),
    ...testCode.flatMap(objectsOpenedBy).filter(isInstance),
    ...near.filter((each) => isChanged(each) || tradesOnProcess(each)),
    ...near
      .filter(({ kind }) => kind === "function")
      .flatMap(objectsOpenedBy)
      .filter(isSingleton),
  ];
}

/** The variables whose attributes the code uses. One that it only passes on may be a mere token. */
const objectsOpenedBy = memoizeWeakly((code: Code): Binding[] =>
  usesOf(code).flatMap(({ target }) =>
    target?.kind === "defined" && target.attributes.length > 0 ? target.bindings : [],
  ),
);

function isCached(binding: Binding): boolean {
  return decoratorsOf(binding.node).some((node) =>
    /cache|memo/i.test(sourceOf({ scope: binding.scope, node })),
  );
}

/** An object that was made once, at import, and that calls may change. */
function isInstance({ kind, value }: Binding): boolean {
  return kind === "variable" && (!value || !isConstant(value));
}

function isSingleton(variable: Binding): boolean {
  const isMadeOnce =
    !variable.scope.owner && variable.value?.type === "call" && isInstance(variable);
  return isMadeOnce && dependenciesOf(variable).some(({ kind }) => kind === "class");
}

/** A function that reads the environment or the folder, in a module that also changes them. */
function tradesOnProcess(binding: Binding): boolean {
  const { kind, scope } = binding;
  return (
    kind === "function" &&
    !scope.owner &&
    changedNames(scope.module).has("os") &&
    /environ|getenv|cwd/.test(sourceOf(binding))
  );
}

const isChanged = memoizeWeakly((binding: Binding): boolean => {
  const { scope, name, kind, value } = binding;
  // Decorators see the value that a name had at their own line.
  const isRebound = scope.names
    .get(name)
    ?.slice(1)
    .some((each) => !each.conditional);
  if (isTestCode(binding) && isRebound) return true;
  if (!scope.owner) return changedNames(scope.module).has(name);
  const source = sourceOf(scope.owner);
  const isFilled = Array.from(source.matchAll(FILLS_ATTRIBUTE), ([, filled]) => filled).includes(
    name,
  );
  const isSharedContainer = isEmptyContainer(value) && isFilled && !source.includes(`.${name} = `);
  return (
    kind === "variable" && (isSharedContainer || classAttributesSet(scope.owner).includes(name))
  );
});

const classAttributesSet = memoizeWeakly((code: Code): string[] =>
  Array.from(sourceOf(code).matchAll(SETS_CLASS_ATTRIBUTE), ([, name = ""]) => name),
);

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
      ({ shared, definition }) => shared && classAttributesSet(definition).length > 0,
    )
  );
}

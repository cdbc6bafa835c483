import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorNames } from "../../languages/python/codebase/classes.ts";
import { isImmutableLiteral } from "../../languages/python/codebase/literals.ts";
import { type Binding, type Module, writtenBy } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  opensScope,
  positionalArguments,
  rootName,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { fixturesOf } from "./fixtures.ts";
import { SETUP_NAME, surroundingsOf } from "./setting.ts";
import { type Code, dependenciesOf, isTestCode, sourceOf, usesOf, withHelpers } from "./uses.ts";

const MUTATOR =
  /^(append(left)?|extend|insert|add|update|setdefault|pop(item|left)?|remove|discard|clear|sort|reverse|put|chdir|putenv|seed|reload)$/;
/** Calls whose results tests only read. */
const MAKES_CONSTANT =
  /^(\w*Path|resolve|absolute|joinpath|with_\w+|dirname|abspath|realpath|join|format|dedent|[lr]?strip|split(lines)?|encode|decode|read_text|read_bytes|compile|frozenset|tuple|range|str|bytes|int|float|bool|len|sorted|object|Decimal|Fraction|UUID|date|time|datetime|timedelta|timezone|which|getenv|get|param|skipif|parametrize|importorskip|CliRunner|getLogger|TypeVar|namedtuple)$/;
const CACHED = /^functools\.(lru_)?cache$/;
/** How many calls deep into the code under test to look for state. */
const PROJECT_DEPTH = 2;

/**
 * Whether the test may read or leave something that outlives it. If so, its place in the order
 * matters, and running the same lines twice is not the same as running them once.
 */
export const sharesState = memoizeWeakly((test: PythonTest): boolean => {
  const { requested, automatic } = fixturesOf(test);
  if (requested.some(({ shared, definition }) => shared && !givesConstant(definition))) return true;
  if (withHelpers(test.definition).some(writesOutside)) return true;

  const around = test.sites.flatMap(({ holder }) => surroundingsOf(holder));
  if (readsItsClass(test) && around.some(holdsClassState)) return true;
  const resets = [
    ...automatic.filter(({ shared }) => !shared).map(({ definition }) => definition),
    ...around.filter(
      (code) => "name" in code && SETUP_NAME.test(code.name) && !/class|module/i.test(code.name),
    ),
  ];
  const reset = new Set(resets.flatMap(stateReachedBy));
  return [test.definition, ...requested.map(({ definition }) => definition)]
    .flatMap(stateReachedBy)
    .some((state) => !reset.has(state));
});

const stateReachedBy = memoizeWeakly((code: Code): Binding[] => {
  let ring = withHelpers(code).flatMap(dependenciesOf);
  const state = ring.filter((each) => isWritten(each) || isInstance(each) || isCached(each));
  for (let depth = 0; depth < PROJECT_DEPTH; depth++) {
    ring = [...new Set(ring.filter((each) => !isTestCode(each)).flatMap(dependenciesOf))];
    state.push(...ring.filter(isWritten));
  }
  return state;
});

function isCached(binding: Binding): boolean {
  return decoratorNames(binding).some((name) => CACHED.test(name));
}

/** An object that was made once, at import, and that calls may change. */
function isInstance({ kind, value }: Binding): boolean {
  return kind === "variable" && (!value || !isConstant(value));
}

function isConstant(value: Syntax): boolean {
  if (/^(list|set|dictionary)$/.test(value.type) && value.children.length === 0) return false;
  if (value.type === "generator_expression") return false;
  return descendants(value).every(
    (node) => node.type !== "call" || MAKES_CONSTANT.test(calledName(node)),
  );
}

function givesConstant(fixture: Binding): boolean {
  const results = descendants(fixture.node).filter(
    ({ type }) => type === "return_statement" || type === "yield",
  );
  return results.every(({ children: [value] }) => {
    return !value || isImmutableLiteral(value) || (value.type === "call" && isConstant(value));
  });
}

function isWritten(binding: Binding): boolean {
  const { scope, name, kind } = binding;
  if (kind === "class" && /\bcls\.\w+(\[.*\])? *[-+|]?= /.test(sourceOf(binding))) return true;
  // Decorators see the value that a name had at their own line.
  const isRebound =
    isTestCode(binding) &&
    scope.names
      .get(name)
      ?.slice(1)
      .some((each) => !each.conditional);
  return isRebound || (!scope.owner && kind !== "function" && writtenNames(scope.module).has(name));
}

/** The names whose objects the module's code changes. For the code under test, only after import. */
const writtenNames = memoizeWeakly((module: Module): Set<string> => {
  const isTest = module.codebase.isTestCode(module.path);
  const names = new Set<string>();
  for (const node of descendants(module.root)) {
    const changed = [...changedBy(node), ...(isTest ? handedOver(node, module) : [])];
    if (changed.length > 0 && (isTest || ancestors(node).some(opensScope))) {
      for (const { text } of changed) names.add(text);
    }
  }
  return names;
});

/** The names through which this very node changes something that it does not own. */
function changedBy(node: Syntax): Syntax[] {
  if (node.type === "global_statement") return [...node.children];
  const written = writtenBy(node).filter(({ type }) => type !== "identifier");
  if (MUTATOR.test(calledName(node)) && node.children[0]?.type === "attribute")
    written.push(node.children[0]);
  if (calledName(node) === "next") written.push(...positionalArguments(node));
  return written.flatMap((target) => rootName(target) ?? []);
}

/** The module's containers that go into a call whose result is dropped, so likely to be changed. */
function handedOver(node: Syntax, module: Module): Syntax[] {
  if (node.type !== "call" || node.parent?.type !== "expression_statement") return [];
  return positionalArguments(node).filter(({ text }) =>
    module.scope.names
      .get(text)
      ?.some(({ value }) => /^(list|set|dictionary)/.test(value?.type ?? "")),
  );
}

const writesOutside = memoizeWeakly((code: Code): boolean => {
  const outer = new Set(
    usesOf(code).flatMap(({ node, bindings, target }) =>
      target && bindings.length > 0 ? [node] : [],
    ),
  );
  return descendants(code.node).some(
    (node) => node.type === "global_statement" || changedBy(node).some((name) => outer.has(name)),
  );
});

function readsItsClass({ definition }: PythonTest): boolean {
  return usesOf(definition).some(
    ({ parts: [name, member] }) => name === "self" && !member?.startsWith("assert"),
  );
}

function holdsClassState(code: Code): boolean {
  if (!("kind" in code) || !code.scope.owner) return false;
  return isInstance(code) || /^set_?up_?class$/i.test(code.name);
}

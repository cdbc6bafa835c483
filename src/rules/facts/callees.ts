import { membersOf } from "../../languages/python/codebase/classes.ts";
import { statementsOf } from "../../languages/python/codebase/definitions.ts";
import { assignedValue, resolveExpression } from "../../languages/python/codebase/names.ts";
import { type Binding, type Scope, scopeOf } from "../../languages/python/codebase/scope.ts";
import { calledName, type Syntax } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { fixturesOf } from "./fixtures.ts";

/** The project's function or class that a call most likely reaches. Good for naming, not for proofs. */
export function calleeOf(call: Syntax, test: PythonTest): Binding | undefined {
  const [callee] = call.children;
  const named = definitionOf(test.scope, callee);
  if (named || callee?.type !== "attribute") return named;
  const [receiver] = callee.children;
  const owner = definitionOf(test.scope, receiver) ?? (receiver && classOf(receiver, test));
  return owner?.kind === "class" ? membersOf(owner).get(calledName(call))?.at(-1) : undefined;
}

function definitionOf(scope: Scope, name: Syntax | undefined): Binding | undefined {
  const target = resolveExpression(scope, name);
  if (target?.kind !== "defined" || target.attributes.length > 0) return undefined;
  return target.bindings.find(({ kind }) => kind === "function" || kind === "class");
}

/** For `self`, a new instance, or a variable or fixture that holds one. */
export function classOf(instance: Syntax, test: PythonTest): Binding | undefined {
  if (instance.text === "self") return test.definition.scope.owner;
  const fixture = fixturesOf(test).requested.find(({ name }) => name === instance.text);
  const result = fixture && statementsOf(fixture.definition.node).at(-1)?.children[0];
  const { scope, node } = result
    ? assignedValue(scopeOf(fixture.definition), result)
    : assignedValue(test.scope, instance);
  return node.type === "call" ? definitionOf(scope, node.children[0]) : undefined;
}

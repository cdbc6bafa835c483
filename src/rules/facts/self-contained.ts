import { memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf, membersOf } from "../../languages/python/codebase/classes.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import { hasUnseenNames } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  keywordArgument,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { holdsCheck } from "./assertions.ts";
import { fixturesOf, parameterNames, requestsOf } from "./fixtures.ts";
import { inheritedMarks } from "./marks.ts";
import { isReplacedBy, type Patch, patchOf } from "./patches.ts";
import { namesBoundWithin, type Use, usesOf } from "./uses.ts";

const INERT_BUILTIN =
  /^(abs|all|any|bool|bytes|callable|chr|dict|divmod|enumerate|filter|float|frozenset|hasattr|int|isinstance|len|list|map|max|min|object|ord|pow|print|range|repr|reversed|round|set|sorted|staticmethod|str|sum|tuple|type|zip|Exception|[A-Z]\w+Error)(\.|$)/;
const INERT_IMPORT =
  /^(pytest\.(raises|approx|fixture|param|mark\.\w+)|types\.SimpleNamespace|asyncio\.run|(unittest\.)?mock\.(\w*Mock|call|ANY|sentinel\.\w+|patch(\.object)?))$/;
const INERT_MODULE = /^(pytest|unittest|unittest\.mock|mock|types|asyncio)$/;
const OWN_CODEC = /^(utf|ascii|latin|iso|cp\d|strict|ignore|replace)/i;
const INERT_FIXTURE = /^(tmp_path|tmpdir|capsys|capfd|caplog|monkeypatch|mocker)$/;
const INERT_FIXTURE_USE = /^(mocker\.(\w*Mock|patch(\.object)?|call|ANY)|monkeypatch\.setattr)$/;

/**
 * Whether nothing that the test does can reach the project: it mentions only its own values, pure
 * builtins and mocks, and so do the fixtures that it asks for.
 */
export const isSelfContained = memoizeWeakly((test: PythonTest): boolean => {
  const { requested } = fixturesOf(test);
  const own = new Set(requested.map(({ name }) => name));
  const names = [
    ...requestsOf(test),
    ...requested.flatMap(({ definition }) => parameterNames(definition)),
  ];
  return (
    names.every((name) => own.has(name) || INERT_FIXTURE.test(name)) &&
    test.sites
      .flatMap(({ holder }) => inheritedMarks(holder))
      .every(({ name }) => name && name !== "parametrize") &&
    requested.every(
      ({ shared, definition }) => !shared && isInert(definition) && !holdsCheck(definition),
    ) &&
    isInert(test.definition)
  );
});

export function usesMocks(test: PythonTest): boolean {
  return [test, ...fixturesOf(test).requested]
    .flatMap(({ definition }) => descendants(definition.node))
    .some((node) => calledName(node).endsWith("Mock") || patchOf(node));
}

const isInert = memoizeWeakly((definition: Binding): boolean => {
  const nodes = descendants(definition.node);
  const patches = nodes.flatMap((node) => patchOf(node) ?? []);
  return (
    usesOf(definition).every((use) => isInertUse(use, definition, patches)) &&
    nodes.every(isInertNode) &&
    patches.every(
      (patch) => !keywordArgument(patch.call, "autospec") && isCalledInto(patch, definition),
    )
  );
});

function isInertNode(node: Syntax): boolean {
  if (node.imports) return node.imports.every(({ module }) => INERT_MODULE.test(module));
  // A codec is looked up by name, and the project may have registered it.
  const codecs = /^(en|de)code$/.test(calledName(node)) ? positionalArguments(node) : [];
  return (
    node.type !== "global_statement" &&
    codecs.every((name) => OWN_CODEC.test(stringValue(name) ?? ""))
  );
}

function isInertUse(use: Use, user: Binding, patches: readonly Patch[]): boolean {
  const { target, parts, node } = use;
  if (!target) {
    if (node.text === "self") return isUnittestAssertion(parts[1], user.scope.owner);
    return !INERT_FIXTURE.test(node.text) || INERT_FIXTURE_USE.test(parts.join("."));
  }
  if (target.kind === "unbound") {
    const isHarmless = INERT_BUILTIN.test(target.name) || namesBoundWithin(user).has(node.text);
    return isHarmless && !hasUnseenNames(user.scope.module);
  }
  if (target.kind === "external") return INERT_IMPORT.test(target.name);
  return patches.some((patch) => patch.owner === node || isReplacedBy(patch, use, user));
}

function isUnittestAssertion(member = "", owner: Binding | undefined): boolean {
  if (!owner || !member.startsWith("assert") || membersOf(owner).has(member)) return false;
  return lineageOf(owner).outsideBases.every((base) => base.startsWith("unittest."));
}

/** A patch that the test never calls into may be there to check that its target exists. */
function isCalledInto(patch: Patch, user: Binding): boolean {
  const isOwnCall = ({ node, target }: Use) => !target && node.field === "function";
  return usesOf(user).some((use) => isOwnCall(use) || isReplacedBy(patch, use, user));
}

import { memoizeWeakly } from "../../domain/memo.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import { resolveName, type Target } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  dottedName,
  keywordArgument,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { holdsCheck } from "./assertions.ts";
import { fixturesOf, parameterNames, requestsOf } from "./fixtures.ts";
import { type Use, usesOf } from "./uses.ts";

const INERT_BUILTIN =
  /^(abs|all|any|bool|bytes|callable|chr|dict|divmod|enumerate|filter|float|frozenset|hasattr|int|isinstance|len|list|map|max|min|object|ord|pow|print|range|repr|reversed|round|set|sorted|staticmethod|str|sum|tuple|type|zip|Exception|[A-Z]\w+Error)(\.|$)/;
const INERT_IMPORT = /^(pytest\.(raises|approx|fixture|param|mark\.\w+)|types\.SimpleNamespace)$/;
const MOCK_IMPORT = /^(unittest\.)?mock\.(\w*Mock|call|ANY|sentinel|patch(\.object)?$)/;
const INERT_MODULE = /^(pytest|unittest|unittest\.mock|mock|types)$/;
const INERT_FIXTURE = /^(tmp_path|tmpdir|capsys|capfd|caplog|monkeypatch|mocker)$/;
const INERT_MEMBER =
  /^(self\.assert(?!Logs|NoLogs)|mocker\.(\w*Mock|patch|call|ANY)|monkeypatch\.setattr$)/;
const MAKES_MOCK = /Mock$|^(patch|setattr)$/;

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
    requested.every(
      ({ shared, definition }) => !shared && isInert(definition) && !holdsCheck(definition),
    ) &&
    isInert(test.definition)
  );
});

export function usesMocks(test: PythonTest): boolean {
  return [test, ...fixturesOf(test).requested]
    .flatMap(({ definition }) => descendants(definition.node))
    .some((node) => MAKES_MOCK.test(calledName(node)) || patchOf(node));
}

const isInert = memoizeWeakly((definition: Binding): boolean => {
  const nodes = descendants(definition.node);
  const patches = nodes.flatMap((node) => patchOf(node) ?? []);
  const uses = usesOf(definition);
  const loopNames = new Set(
    nodes
      .filter(({ type }) => /^(for_in_clause|lambda_parameters)$/.test(type))
      .flatMap((node) =>
        descendants(node.type === "for_in_clause" ? (node.children[0] ?? node) : node),
      )
      .map(({ text }) => text),
  );
  const isInertUse = (use: Use): boolean => {
    const { target, parts } = use;
    if (!target) {
      const isHandedIn = parts[0] === "self" || INERT_FIXTURE.test(use.node.text);
      return !isHandedIn || INERT_MEMBER.test(parts.join("."));
    }
    if (target.kind === "unbound")
      return INERT_BUILTIN.test(target.name) || loopNames.has(use.node.text);
    if (target.kind === "external")
      return INERT_IMPORT.test(target.name) || MOCK_IMPORT.test(target.name);
    return patches.some(
      (patch) => patch.owner === use.node || isReplacedBy(patch, use, definition),
    );
  };
  // A patch that the test never calls into may be there to check that its target exists.
  const isUsed = (patch: Patch) => uses.some((use) => isReplacedBy(patch, use, definition));
  return (
    nodes.every(
      ({ type, imports = [] }) =>
        type !== "global_statement" && imports.every(({ module }) => INERT_MODULE.test(module)),
    ) &&
    uses.every(isInertUse) &&
    patches.every((patch) => !keywordArgument(patch.call, "autospec") && isUsed(patch))
  );
});

/** `path` is a dotted module and attribute; with `owner`, it starts at that name instead. */
type Patch = { call: Syntax; path: string[]; owner?: Syntax };

function patchOf(call: Syntax): Patch | undefined {
  if (
    call.type !== "call" ||
    !/(^|\.)(patch(\.object)?|monkeypatch\.setattr)$/.test(
      dottedName(call.children[0])?.join(".") ?? "",
    )
  ) {
    return undefined;
  }
  const [first, second] = positionalArguments(call);
  const written = stringValue(first)?.split(".");
  if (written) return { call, path: written };
  const path = [...(dottedName(first) ?? []), stringValue(second) ?? ""];
  return {
    call,
    path,
    owner: first && descendants(first).find(({ type }) => type === "identifier"),
  };
}

/** Only `module.name` sees a patch: a name that was imported from the module still has the original. */
function isReplacedBy({ call, path, owner }: Patch, use: Use, definition: Binding): boolean {
  const source = use.bindings[0]?.source;
  const viaImport = [source?.module, source?.member, ...use.parts.slice(1)]
    .filter(Boolean)
    .join(".");
  const seen = owner ? use.parts.join(".") : viaImport;
  const holder: Target = resolveName(definition.scope, use.parts.slice(0, -1));
  const block = ancestors(call).find(({ type }) => type === "with_item")?.parent?.parent;
  const isActive = block
    ? use.node.end <= block.end
    : call.parent?.type === "decorator" ||
      !/^(mock\.)?patch/.test(dottedName(call.children[0])?.join(".") ?? "");
  return (
    seen === path.join(".") && holder.kind === "module" && use.node.start >= call.end && isActive
  );
}

import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorNames, isFixture, membersOf } from "../../languages/python/codebase/classes.ts";
import { conftestsOf } from "../../languages/python/codebase/codebase.ts";
import type { Holder } from "../../languages/python/codebase/collection.ts";
import { decoratorsOf, parametersOf } from "../../languages/python/codebase/definitions.ts";
import { literalTruth, stringValue } from "../../languages/python/codebase/literals.ts";
import { importedModule, namespaceOf, resolveName } from "../../languages/python/codebase/names.ts";
import type { Binding, Module } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  keywordArgument,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { decoratorMarks, type Mark, marksNamed } from "./marks.ts";

type Fixture = {
  name: string;
  definition: Binding;
  autouse: boolean;
  /** Its scope is wider than one test. */
  shared: boolean;
  parametrized: boolean;
};

type Fixtures = {
  /** The project's own that the test asks for, directly or through one another. */
  requested: Fixture[];
  /** The autouse ones and those that they ask for. */
  automatic: Fixture[];
  /** Every name asked for. One that is in neither list is pytest's or a plugin's. */
  names: string[];
};

/** The fixtures of one class, module, conftest or plugin. */
type Layer = { byName: Map<string, Fixture>; autouse: string[] };

/** pytest's own, and pytest-mock's: none of them asks for a fixture of the project. */
const SELF_SUFFICIENT = new Set(
  `cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace mocker monkeypatch
  pytestconfig pytester record_property record_testsuite_property recwarn request subtests testdir
  tmp_path tmp_path_factory tmpdir tmpdir_factory`.split(/\s+/),
);

/** The names that the test's signature and `usefixtures` marks ask for. */
export function requestsOf(test: PythonTest): string[] {
  const fromTables = new Set(marksNamed(test, "parametrize").flatMap(directColumns));
  const marked = marksNamed(test, "usefixtures")
    .flatMap(({ node }) => positionalArguments(node))
    .flatMap((name) => stringValue(name) ?? []);
  return [...marked, ...parameterNames(test.definition)].filter((name) => !fromTables.has(name));
}

/** Its parameters that pytest fills. */
export function parameterNames(definition: Binding): string[] {
  const isBound = definition.scope.owner && !decoratorNames(definition).includes("staticmethod");
  const injected = decoratorMarks(definition).filter(({ node }) => injectsMock(node)).length;
  return parametersOf(definition.node)
    .filter(({ required }) => required)
    .slice((isBound ? 1 : 0) + injected)
    .map(({ name }) => name);
}

/** `@patch(target)` passes its mock as the next positional argument. */
function injectsMock(decorator: Syntax): boolean {
  const arity = { patch: 1, object: 2 }[calledName(decorator)];
  return positionalArguments(decorator).length === arity && !keywordArgument(decorator, "new");
}

/** The argument names of a `parametrize` mark. */
export function columnsOf({ node }: Mark): string[] {
  const names = positionalArguments(node)[0] ?? keywordArgument(node, "argnames");
  const listed = stringValue(names)?.split(",") ?? names?.children.map(stringValue) ?? [];
  return listed.flatMap((name) => name?.trim() || []);
}

function directColumns(mark: Mark): string[] {
  return keywordArgument(mark.node, "indirect") ? [] : columnsOf(mark);
}

export const fixturesOf = memoizeWeakly((test: PythonTest): Fixtures => {
  const names = new Set<string>();
  const requested = test.sites.flatMap(({ holder }) => closure(holder, requestsOf(test), names));
  const automatic = test.sites.flatMap(({ holder }) => {
    const autouse = layersOf(holder).flatMap((layer) => layer.autouse);
    return closure(holder, autouse, names);
  });
  return { requested, automatic, names: [...names] };
});

function closure(holder: Holder, wanted: readonly string[], names: Set<string>): Fixture[] {
  const layers = layersOf(holder);
  const found = new Set<Fixture>();
  const request = (name: string, from: number): void => {
    names.add(name);
    const depth = layers.findIndex(({ byName }, index) => index >= from && byName.has(name));
    const fixture = layers[depth]?.byName.get(name);
    if (!fixture || found.has(fixture)) return;
    found.add(fixture);
    // A fixture that asks for its own name gets the one that it overrides.
    for (const next of parameterNames(fixture.definition))
      request(next, next === name ? depth + 1 : 0);
  };
  for (const name of wanted) request(name, 0);
  return [...found];
}

/** An installed plugin's fixture may ask for one of the project's, as pytest-flask's `client` does for `app`. */
export function usesPluginFixture(test: PythonTest): boolean {
  const { requested, automatic, names } = fixturesOf(test);
  const own = new Set([...requested, ...automatic].map(({ name }) => name));
  return names.some((name) => !own.has(name) && !SELF_SUFFICIENT.has(name));
}

export function isFixtureName(holder: Holder, name: string): boolean {
  return layersOf(holder).some(({ byName }) => byName.has(name));
}

/** The nearest first. */
const layersOf = memoizeWeakly((holder: Holder): Layer[] => [
  ...holder.classes.toReversed().map(classLayer),
  ...[holder.module, ...pluginsOf(holder.module)].map(moduleLayer),
]);

/** The conftests that apply to a test module, and the project's modules that they load as plugins. */
export const pluginsOf = memoizeWeakly((module: Module): Module[] => {
  const found = new Set([module, ...conftestsOf(module.codebase, module.path)]);
  for (const next of found) {
    const values =
      next.scope.names.get("pytest_plugins")?.flatMap(({ value }) => value ?? []) ?? [];
    for (const name of values.flatMap((value) => descendants(value)).map(stringValue)) {
      const plugin = name && importedModule(next, { module: name, level: 0 });
      if (plugin) found.add(plugin);
    }
  }
  return [...found].slice(1);
});

const classLayer = memoizeWeakly((owner: Binding): Layer => layerOf([...membersOf(owner)]));

const moduleLayer = memoizeWeakly(
  (module: Module): Layer =>
    layerOf(
      namespaceOf(module).map((name) => {
        const target = resolveName(module.scope, [name]);
        return [name, target.kind === "defined" ? target.bindings : []];
      }),
    ),
);

function layerOf(members: [string, Binding[]][]): Layer {
  const fixtures = members.flatMap(([name, bindings]) =>
    bindings.filter(isFixture).map((definition) => fixtureOf(name, definition)),
  );
  return {
    byName: new Map(fixtures.map((fixture) => [fixture.name, fixture])),
    autouse: fixtures.filter(({ autouse }) => autouse).map(({ name }) => name),
  };
}

function fixtureOf(boundAs: string, definition: Binding): Fixture {
  const option = (name: string) =>
    decoratorsOf(definition.node)
      .map((decorator) => keywordArgument(decorator, name))
      .find(Boolean);
  const [autouse, scope] = [option("autouse"), option("scope")];
  return {
    name: stringValue(option("name")) ?? boundAs,
    definition,
    autouse: autouse !== undefined && literalTruth(autouse) !== false,
    shared: scope !== undefined && stringValue(scope) !== "function",
    parametrized: option("params") !== undefined,
  };
}

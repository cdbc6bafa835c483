import { fromRootdir, matchesName, optionValues } from "../../config/pytest-config.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { isFixture, lineageOf } from "../../languages/python/codebase/classes.ts";
import { filesAbove } from "../../languages/python/codebase/codebase.ts";
import { type Holder, looksLikeTestClass } from "../../languages/python/codebase/collection.ts";
import {
  decoratorsOf,
  doesNothing,
  isScriptGuard,
  undecorated,
} from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import { namespaceOf, resolveName } from "../../languages/python/codebase/names.ts";
import {
  type Binding,
  type Module,
  scopeOf,
  writtenBy,
} from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  field,
  opensScope,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { contentHash } from "../../system/hash.ts";
import type { PythonTest } from "../suite.ts";
import { digestOf } from "./fingerprint.ts";
import { fixturesOf, pluginsOf } from "./fixtures.ts";
import { type Code, sourceOf, withHelpers } from "./uses.ts";

/** What pytest and unittest call around a test without being asked. */
export const SETUP_NAME = /^(async)?(set_?up|tear_?down)(_?(method|function|class|module))?$/i;

/** What bears on every test of a class or module, apart from fixtures. */
export const surroundingsOf = memoizeWeakly(({ module, classes }: Holder): Code[] => [
  ...effectsOf(module),
  ...specialDefinitions(module).filter(
    ({ name }) => SETUP_NAME.test(name) || name === "pytestmark",
  ),
  ...packagesOf(module)
    .flatMap(specialDefinitions)
    .filter(({ name }) => SETUP_NAME.test(name)),
  ...[module, ...pluginsOf(module)].flatMap(hooksOf),
  ...classes.flatMap((owner) => lineageOf(owner).classes).flatMap(classState),
]);

function packagesOf({ codebase, path }: Module): Module[] {
  return filesAbove(codebase, path, "__init__.py");
}

/** The module's definitions whose names pytest may look for. */
const specialDefinitions = memoizeWeakly((module: Module): Binding[] =>
  namespaceOf(module)
    .filter((name) => /^(pytest|set|tear)/.test(name))
    .flatMap((name) => {
      const target = resolveName(module.scope, [name]);
      const own = module.scope.names.get(name)?.filter(({ source }) => !source) ?? [];
      return own.length === 0 && target.kind === "defined" ? target.bindings : own;
    }),
);

function hooksOf(module: Module): Binding[] {
  return specialDefinitions(module).filter(
    ({ name, kind }) => kind === "function" && name.startsWith("pytest_"),
  );
}

/** Top-level statements that do more than bind a name. */
export const effectsOf = memoizeWeakly(({ scope, root }: Module): Code[] =>
  root.children.filter(hasEffect).map((node) => ({ scope, node })),
);

function hasEffect(statement: Syntax): boolean {
  if (statement.type.endsWith("_definition") || doesNothing(statement)) return false;
  if (isScriptGuard(statement)) return false;
  return descendants(statement, (child) => !opensScope(child)).some(
    (node) =>
      node.type === "assert_statement" ||
      (node.type === "call" && node.parent?.type === "expression_statement") ||
      calledName(node) === "importorskip" ||
      writtenBy(node).some(({ type }) => type !== "identifier"),
  );
}

/** All of a class but its tests, and its fixtures, which count only where they are used. */
const classState = memoizeWeakly((owner: Binding): Code[] => {
  const { pythonFunctions } = owner.scope.module.codebase.config;
  const isState = (member: Binding) => {
    if (member.kind === "class") return !looksLikeTestClass(member);
    const isTest = matchesName([...pythonFunctions, "test"], member.name);
    return member.kind !== "function" || !(isTest || isFixture(member));
  };
  const bases = field(undecorated(owner.node), "superclasses")?.children ?? [];
  const heading = [
    ...decoratorsOf(owner.node),
    ...bases.filter(({ type }) => type === "keyword_argument"),
  ];
  return [
    ...heading.map((node) => ({ scope: owner.scope, node })),
    ...[...scopeOf(owner).names.values()].flat().filter(isState),
  ];
});

const holderDigest = memoizeWeakly((holder: Holder): string => {
  const bases = holder.classes.flatMap((owner) => lineageOf(owner).outsideBases);
  return contentHash([...bases, ...surroundingsOf(holder).map(digestOf)].join());
});

/** Strings by which a hook or `addopts` may pick out tests, as in `if "slow" in item.nodeid`. */
const selectingWords = memoizeWeakly(({ module }: Holder): string[] => {
  const { addopts } = module.codebase.config;
  const inHooks = [module, ...pluginsOf(module)]
    .flatMap(hooksOf)
    .flatMap(withHelpers)
    .flatMap(({ node }) => descendants(node).flatMap((each) => stringValue(each) || []));
  const keywords = optionValues(addopts, "-k").flatMap((expression) => expression.split(/[\s()]+/));
  return [
    ...inHooks,
    ...optionValues(addopts, "--deselect"),
    ...keywords.filter((word) => !/^(and|or|not|)$/.test(word)),
  ];
});

/** The parts of the paths that a conftest leaves out, perhaps only on some machines. */
const ignoredWords = memoizeWeakly((conftest: Module): string[] =>
  conftest.root.children
    .filter((node) => sourceOf({ scope: conftest.scope, node }).includes("collect_ignore"))
    .flatMap((statement) => descendants(statement))
    .flatMap((node) => stringValue(node)?.split(/[*?]/).filter(Boolean) ?? []),
);

/** Whether a hook or `addopts` may leave out some rows of a table, by their ids or their values. */
export function mayLoseRows(table: PythonTest): boolean {
  const words = table.sites.flatMap(({ holder }) => selectingWords(holder));
  const id = fromRootdir(table.module.codebase.config, table.id);
  const text = [id, ...withHelpers(table.definition).map(sourceOf)].join().toLowerCase();
  const hooks = [table.module, ...pluginsOf(table.module)].flatMap(hooksOf).flatMap(withHelpers);
  return (
    hooks.some((hook) => sourceOf(hook).includes("callspec")) ||
    words.some((word) =>
      word
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.every((part) => text.includes(part)),
    )
  );
}

/** Equal for two tests only if the same fixtures, set-up, hooks and class state surround them. */
export const settingOf = memoizeWeakly((test: PythonTest): string => {
  const { requested, automatic } = fixturesOf(test);
  const places = test.sites.map(({ id, holder }) => [
    holderDigest(holder),
    [...selectingWords(holder), ...pluginsOf(holder.module).flatMap(ignoredWords)].filter((word) =>
      fromRootdir(test.module.codebase.config, id).toLowerCase().includes(word.toLowerCase()),
    ),
  ]);
  const fixtures = [requested, automatic].map((each) =>
    each.map(({ definition }) => digestOf(definition)),
  );
  return contentHash(JSON.stringify([places, fixtures]));
});

/** The test's fixtures, and the set-up, hooks and class members around it. */
export function supportOf(test: PythonTest): Code[] {
  const { requested, automatic } = fixturesOf(test);
  return [
    ...[...requested, ...automatic].map(({ definition }) => definition),
    ...test.sites.flatMap(({ holder }) => surroundingsOf(holder)),
  ];
}

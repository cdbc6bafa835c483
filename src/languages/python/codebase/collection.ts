import { posix } from "node:path";
import { fnmatch } from "../../../config/fnmatch.ts";
import { fromRootdir, isSuiteFile, matchesName } from "../../../config/pytest-config.ts";
import type { ProjectPath, TestId } from "../../../domain/ids.ts";
import { memoizeWeakly } from "../../../domain/memo.ts";
import { decoratorNames, isFixture, isUnittestCase, lineageOf, membersOf } from "./classes.ts";
import { type Codebase, conftestsOf } from "./codebase.ts";
import { isScriptGuard } from "./definitions.ts";
import { literalTruth, stringValue } from "./literals.ts";
import { namespaceOf, resolveName, visibleBindings } from "./names.ts";
import { type Binding, liveBindings, type Module, type Scope, scopeOf } from "./scope.ts";
import { ancestors, descendants, dottedName, expressionOf, field } from "./syntax.ts";

/** A collected module or class. `classes` ends with the class itself, after those around it. */
export type Holder = { id: string; module: Module; classes: Binding[] };

/** One place where pytest collects a function. */
export type Site = { id: TestId; holder: Holder };

/** Each test function with its sites. One that a later definition hides has none. */
type Collection = Map<Binding, Site[]>;

export function suiteFiles(codebase: Codebase): ProjectPath[] {
  return codebase.tree.paths.filter(
    (path) => isSuiteFile(codebase.config, path) && !isIgnoredByConftest(codebase, path),
  );
}

export function collect(modules: readonly Module[]): Collection {
  const collection: Collection = new Map();
  for (const module of modules) {
    if (declaredTest(module.scope) === false) continue;
    collectFrom({ id: module.path, module, classes: [] }, collection);
  }
  return collection;
}

function collectFrom(holder: Holder, collection: Collection, hidden = false): void {
  const owner = holder.classes.at(-1);
  const add = (binding: Binding, name: string, isHidden: boolean): void => {
    const id = `${holder.id}::${name}`;
    if (binding.kind === "function" && isTestFunction(binding, name, holder)) {
      const sites = collection.get(binding) ?? [];
      collection.set(binding, sites);
      if (!isHidden) sites.push({ id, holder });
    } else if (binding.kind === "class" && !holder.classes.includes(binding)) {
      if (!looksLikeTestClass(binding, name) || whyNotInstantiable(binding)) return;
      collectFrom({ ...holder, id, classes: [...holder.classes, binding] }, collection, isHidden);
    }
  };

  const members = owner ? membersOf(owner) : moduleMembers(holder.module);
  for (const [name, bindings] of members) {
    const definitions = bindings.flatMap((binding) => definitionsBehind(binding));
    for (const binding of new Set(definitions)) add(binding, name, hidden);
  }
  for (const binding of hiddenDefinitions(owner ? scopeOf(owner) : holder.module.scope)) {
    add(binding, binding.name, true);
  }
}

function moduleMembers(module: Module): Map<string, Binding[]> {
  const { config, isTestCode, locate } = module.codebase;
  const patterns = [...config.pythonFunctions, ...config.pythonClasses];
  // Following every import would parse the whole project.
  const mayBeTest = ({ name, source, scope }: Binding) =>
    !source ||
    matchesName(patterns, name) ||
    isTestCode(locate(scope.module.path, source.module, source.level) ?? "");
  return new Map(
    namespaceOf(module).map((name) => [
      name,
      visibleBindings(module.scope, name).filter(mayBeTest),
    ]),
  );
}

function definitionsBehind(binding: Binding): Binding[] {
  const { name, scope, node, value } = binding;
  if (binding.kind === "function" || binding.kind === "class") {
    return onlyRunsAsScript(binding) ? [] : [binding];
  }
  // `test_a = wrap(test_a)` still runs the definition.
  if (value && descendants(value).some(({ text }) => text === name)) {
    return liveBindings(scope, name, node.start).flatMap(definitionsBehind);
  }
  if (!binding.source && !matchesName(scope.module.codebase.config.pythonFunctions, name))
    return [];
  const target = resolveName(scope, [name]);
  if (target.kind !== "defined") return [];
  const [member] = target.attributes;
  const found = target.bindings.flatMap((each) => {
    if (!member) return [each];
    return each.kind === "class" ? (membersOf(each).get(member) ?? []) : [];
  });
  return found.filter(({ kind }) => kind === "function" || kind === "class");
}

function onlyRunsAsScript({ node, conditional }: Binding): boolean {
  return conditional && ancestors(node).some(isScriptGuard);
}

/** Definitions that a later one of the same name replaces. */
function hiddenDefinitions(scope: Scope): Binding[] {
  return [...scope.names.values()].flatMap((bindings) => {
    const last = bindings.findLastIndex(
      ({ kind, conditional }) => !conditional && kind !== "variable",
    );
    return bindings[last]?.kind === "deletion" ? [] : bindings.slice(0, Math.max(last, 0));
  });
}

function isTestFunction(binding: Binding, name: string, { module, classes }: Holder): boolean {
  const owner = classes.at(-1);
  const declared = laterDeclarations(binding.scope).get(binding.name);
  const named =
    owner && isUnittestCase(owner)
      ? name.startsWith("test") || (name === "runTest" && !hasTestMethods(owner))
      : matchesName(module.codebase.config.pythonFunctions, name);
  return (
    (declared ?? named) && !isFixture(binding) && !decoratorNames(binding).includes("property")
  );
}

function hasTestMethods(owner: Binding): boolean {
  return [...membersOf(owner).keys()].some((name) => name.startsWith("test"));
}

export function looksLikeTestClass(owner: Binding, name = owner.name): boolean {
  const declared = lineageOf(owner)
    .classes.map(
      (each) => laterDeclarations(each.scope).get(each.name) ?? declaredTest(scopeOf(each)),
    )
    .find((value) => value !== undefined);
  const { pythonClasses } = owner.scope.module.codebase.config;
  const isAbstract = [...membersOf(owner).values()]
    .flat()
    .some((member) => decoratorNames(member).includes("abc.abstractmethod"));
  return !isAbstract && (declared ?? (matchesName(pythonClasses, name) || isUnittestCase(owner)));
}

/** pytest passes over a test class that has a constructor, with only a warning. */
export function whyNotInstantiable(owner: Binding): string | undefined {
  if (isUnittestCase(owner)) return undefined;
  if (decoratorNames(owner).includes("dataclasses.dataclass")) return "is a dataclass";
  const constructorName = ["__init__", "__new__"].find((name) => membersOf(owner).has(name));
  return constructorName && `defines ${constructorName}`;
}

function declaredTest(scope: Scope): boolean | undefined {
  return literalTruth(liveBindings(scope, "__test__").at(-1)?.value);
}

/** The scope's statements of the form `name.__test__ = value`. */
const laterDeclarations = memoizeWeakly((scope: Scope): Map<string, boolean | undefined> => {
  const statements = scope.owner ? [] : scope.module.root.children;
  return new Map(
    statements.flatMap((statement) => {
      const assignment = expressionOf(statement);
      const [name, attribute] = dottedName(field(assignment, "left")) ?? [];
      return name && attribute === "__test__"
        ? [[name, literalTruth(field(assignment, "right"))]]
        : [];
    }),
  );
});

function isIgnoredByConftest(codebase: Codebase, path: ProjectPath): boolean {
  const { config } = codebase;
  const file = fromRootdir(config, path);
  return conftestsOf(codebase, path).some((conftest) => {
    const folder = fromRootdir(config, posix.dirname(conftest.path));
    const listed = (name: string) =>
      (liveBindings(conftest.scope, name).find((each) => !each.conditional)?.value?.children ?? [])
        .flatMap((item) => stringValue(item) ?? [])
        .map((item) => posix.join(folder, item).replace(/\/$/, ""));
    return (
      listed("collect_ignore").some((item) => `${file}/`.startsWith(`${item}/`)) ||
      listed("collect_ignore_glob").some(
        (glob) => fnmatch(file, glob) || fnmatch(file, `${glob}/*`),
      )
    );
  });
}

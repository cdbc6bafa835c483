import { type ProjectPath, pathOf } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import { keywordArgument, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { isDefinition, nameOf, partsOf } from "../compare/statements.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markImporters, stemOf } from "./importers.ts";
import { markUnits } from "./marks.ts";
import type { Site, World } from "./world.ts";

const HOOK = /^(pytest_|collect_ignore)/;
/** Names by which a test module configures all of its tests. */
const FILE_WIDE = /^(pytestmark$|pytest_|__test__$|(set_?up|tear_?down)_?(module|function)?$)/i;

/** pytest finds tests, fixtures, hooks and marks by name, so no line uses them. */
export function markPytestName(
  flow: Flow,
  path: ProjectPath,
  name: string,
  cause: Cause,
  binder?: Site,
): void {
  const { world } = flow;
  const isTestFile = suiteOf(world).has(path);
  const definition = binder && definitionBehind(binder, name);
  const header = definition ? headerTextOf(definition) : "";
  const isHook =
    name !== "pytest_asyncio" && HOOK.test(name) && (!isTestFile || name === "pytest_plugins");
  if (isHook || /\bhookimpl\b/.test(header))
    flow.reachAll(because(cause, `${name} in ${path} steers pytest`));

  if (isTestFile) {
    keepFirst(flow.collects, path, cause);
    if (FILE_WIDE.test(name))
      keepFirst(flow.whole, path, because(cause, `${name} applies to all of ${path}`));
    const named = world
      .unitsBy("testNamed", name)
      .filter((index) => pathOf(world.map.units[index]?.name ?? "") === path);
    markUnits(flow, named, because(cause, `that affects ${name} in ${path}`));
  }

  const isFixture = /fixture\b/.test(header);
  if (isFixture && /\bautouse\b/.test(header)) {
    markImporters(flow, path, because(cause, `the fixture ${name} applies unasked`));
  }
  // A factory can make a fixture with no decorator in sight.
  if (!isFixture && !world.before.isTestCode(path)) return;
  const given = (definition ? decoratorsOf(definition.node) : []).flatMap(
    (each) => stringValue(keywordArgument(each, "name")) ?? [],
  );
  const scope = world.before.isTestCode(path) ? path.replace(/(?<![^/])conftest\.py$/, "") : "";
  for (const fixture of [name, ...given]) {
    const users = world.unitsBy("fixture", fixture);
    // Under its given name, a fixture also reaches the files that import its function.
    const within =
      fixture === name
        ? users.filter((index) => world.map.units[index]?.name.startsWith(scope))
        : users;
    markUnits(flow, within, because(cause, `that affects the fixture ${fixture}`));
  }
}

/** An import brings a fixture to where it stands, with all that its decorator says. */
function definitionBehind(binder: Site, name: string): Site {
  const target = binder.node.imports && resolveName(binder.module.scope, [name]);
  const [binding] = target?.kind === "defined" ? target.bindings : [];
  return binding ? { module: binding.scope.module, node: binding.node } : binder;
}

function headerTextOf({ module, node }: Site): string {
  const end = isDefinition(node)
    ? (decoratorsOf(node).at(-1)?.end ?? node.start)
    : (partsOf(node).body?.start ?? node.end);
  return node.imports ? "" : module.text.slice(node.start, end);
}

const suiteOf = memoizeWeakly(({ map }: World) => new Set(map.suiteFiles));

/** The doctests in the docstring of a definition; without one, all of the file's. */
export function doctestsOf(world: World, path: ProjectPath, definition?: Syntax): number[] {
  // pytest names a doctest after what it documents, such as `shop.cart.total`.
  return world.unitsBy("testsIn", path).filter((index) => {
    const item = world.map.units[index]?.name.slice(path.length + 2) ?? "";
    if (definition) return item.endsWith(`.${nameOf(definition)}`);
    return /^[\w.]+\.\w+$/.test(item) || item === stemOf(path);
  });
}

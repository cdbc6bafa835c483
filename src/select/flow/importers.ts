import { posix } from "node:path";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { ancestors } from "../../languages/python/codebase/syntax.ts";
import type { Import, ImportedName } from "../../languages/python/imports.ts";
import { isStatement, nodeAt, placeOf } from "../compare/statements.ts";
import { markHolders } from "./computed-imports.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { guardOf, markSite, markUnits, where } from "./marks.ts";
import { mentionsOf } from "./mentions.ts";
import type { Sieve } from "./word-search.ts";
import { lineAround } from "./word-search.ts";
import type { Site, World } from "./world.ts";

/** `names` are taken from the module. */
export type ImportOfModule = { site: Site; names: ImportedName[] };

/** An import's first line, or one of its further lines. */
const IMPORT_LINE = /\b(import|from)\b|^[\w\s,.)\\]*(#.*)?\r?$/;

const isPackage = (path: ProjectPath) => posix.basename(path) === "__init__.py";

/** The last part of the module's dotted name. */
export function stemOf(path: ProjectPath): string {
  return isPackage(path) ? posix.basename(posix.dirname(path)) : posix.basename(path, ".py");
}

/** The last parts of the names under which a module is imported. */
export function namesOfModule({ map }: World, path: ProjectPath): string[] {
  const recorded = map.modules.flatMap(([name, other]) =>
    other === path ? name.replace(/.*\./, "") : [],
  );
  return [...new Set([stemOf(path), ...recorded])];
}

/** The import statements in the recorded code that hold this word. */
export function importsNaming(world: World, word: string): Site[] {
  const mayBeImport: Sieve = (_, text, at) => IMPORT_LINE.test(lineAround(text, at));
  const statements = mentionsOf(world, word, mayBeImport).flatMap(({ module, node, role }) => {
    const statement = role === "import" ? ancestors(node).find(isStatement) : undefined;
    return statement ? [[statement, { module, node: statement }] as const] : [];
  });
  return [...new Map(statements).values()];
}

const importsByModule = memoizeWeakly((world: World) =>
  memoize((path: ProjectPath): ImportOfModule[] => {
    const sites = namesOfModule(world, path).flatMap((word) => importsNaming(world, word));
    if (isPackage(path)) sites.push(...dotsOnlyImports(world, posix.dirname(path)));
    return sites.flatMap((site) => linksFrom(world, site, path));
  }),
);

/** `from . import x` does not spell the package that it takes from. */
function dotsOnlyImports(world: World, folder: ProjectPath): Site[] {
  const inside = [...world.map.sources.keys()].filter(
    (path) => folder === "." || path.startsWith(`${folder}/`),
  );
  return sitesMatching(world, inside, /\bfrom *\.+ *import\b/g);
}

function sitesMatching({ before }: World, paths: readonly ProjectPath[], pattern: RegExp): Site[] {
  return paths.flatMap((path) => {
    const found = [...(before.tree.read(path)?.text.matchAll(pattern) ?? [])];
    const module = found.length > 0 ? before.module(path) : undefined;
    return module ? found.map(({ index }) => ({ module, node: nodeAt(module.root, index) })) : [];
  });
}

/** The import statements in the recorded code that name this module. */
export function importsOfModule(world: World, path: ProjectPath): ImportOfModule[] {
  return importsByModule(world)(path);
}

/** The imports that take this name from the module, or all of its names. */
export function importsTaking(world: World, path: ProjectPath, name: string): ImportOfModule[] {
  const stars = starImportsOf(world)(path);
  const named = importsNaming(world, name).flatMap((site) => linksFrom(world, site, path));
  return [...stars, ...named.filter(({ names }) => names[0]?.name !== "*")];
}

const starImportsOf = memoizeWeakly((world: World) => {
  const sites = sitesMatching(world, [...world.map.sources.keys()], /\bimport[\s\\]*\*/g);
  return memoize((path: ProjectPath) => sites.flatMap((site) => linksFrom(world, site, path)));
});

function linksFrom(world: World, site: Site, path: ProjectPath): ImportOfModule[] {
  return (site.node.imports ?? []).flatMap((each) => linksOf(world, site, each, path));
}

function linksOf(
  world: World,
  site: Site,
  each: Omit<Import, "statement">,
  path: ProjectPath,
): ImportOfModule[] {
  const loads = (name: string) =>
    world.candidates(site.module.path, name, each.level).includes(path);
  const submodules = each.names.filter(({ name }) =>
    loads(each.module ? `${each.module}.${name}` : name),
  );
  return [
    ...(loads(each.module) ? [{ site, names: each.names }] : []),
    ...submodules.map(() => ({ site, names: [] })),
  ];
}

/** The project's files that an import statement names. */
export function modulesImportedBy(world: World, { module, node }: Site): ProjectPath[] {
  return (node.imports ?? []).flatMap((each) => {
    const members = each.names.map(({ name }) => (each.module ? `${each.module}.${name}` : name));
    const parts = each.module.split(".");
    const packages = parts.map((_, depth) => parts.slice(0, depth + 1).join("."));
    return [...packages, ...members].flatMap((name) =>
      world.candidates(module.path, name, each.level),
    );
  });
}

/** The rung above names: anything about this module may differ, for all that imports it. */
export function markImporters(flow: Flow, path: ProjectPath, cause: Cause): void {
  flow.once(`importers ${path}`, () => {
    const { world } = flow;
    keepFirst(flow.loads, path, cause);
    if (world.before.isTestCode(path)) {
      keepFirst(flow.whole, path.replace(/\/?(?<![^/])conftest\.py$/, "") || ".", cause);
    }
    markHolders(flow, path, cause);
    markUnits(flow, world.unitsOn(path), because(cause, `code in ${path} is run`));
    markUnits(
      flow,
      world.unitsBy("names", stemOf(path)),
      because(cause, "code made of text may import it"),
    );
    const loaded = because(cause, `${path} is loaded`);
    for (const index of (["loads", "holds", "runs"] as const).flatMap((kind) =>
      world.unitsBy(kind, path),
    )) {
      const unit = world.map.units[index];
      if (unit?.kind === "statement")
        markImporters(flow, unit.name, because(cause, `${unit.name} imports it`));
      else markUnits(flow, [index], loaded);
    }
    for (const { site } of importsOfModule(world, path)) markImport(flow, site, cause);
    const folder = path.slice(0, -"__init__.py".length);
    for (const other of isPackage(path) ? world.map.sources.keys() : []) {
      if (other.startsWith(folder))
        markImporters(flow, other, because(cause, `${other} is in that package`));
    }
  });
}

/** What this import statement loads may differ in any way, or fail. */
export function markImport(flow: Flow, site: Site, from: Cause): void {
  const cause = because(from, `${where(site)} imports it`);
  if (placeOf(site.node).in === "function") markSite(flow, site, cause);
  else if (guardOf(site.module, site.node) !== "typing")
    markImporters(flow, site.module.path, cause);
}

import { posix } from "node:path";
import { namesBoundBy } from "../../languages/python/imports.ts";
import { placeOf } from "../compare/statements.ts";
import { markEffects } from "./effects.ts";
import { because, type Cause, type Flow } from "./flow.ts";
import { importsOfModule, modulesImportedBy, stemOf } from "./importers.ts";
import { guardOf, markModule, markTopLevel, where } from "./marks.ts";
import { markName } from "./names.ts";
import type { Site } from "./world.ts";
import { runningParts } from "./writes.ts";

/** Import statements that came or went at a module's top level. Those that only moved cancel out. */
export function markImportEdits(flow: Flow, edited: readonly Site[]): void {
  const { world } = flow;
  const isOld = ({ module }: Site) => module.codebase === world.before;
  const bindings = edited
    .filter(({ module, node }) => guardOf(module, node) !== "typing")
    .flatMap(bindingsOf);
  const keysOf = (old: boolean) =>
    new Set(bindings.filter(({ site }) => isOld(site) === old).map(({ key }) => key));
  const [were, are] = [keysOf(true), keysOf(false)];
  const stillImported = new Set(
    edited.filter((site) => !isOld(site)).flatMap((site) => modulesImportedBy(world, site)),
  );

  for (const { site, name, key } of bindings) {
    // Of two statements that bind one name, the order decides.
    const { names, starImports } = site.module.scope;
    const rivals = (names.get(name) ?? []).filter(({ node }) => node.type !== "import_statement");
    const isContested = rivals.length + starImports.length > 1;
    if (were.has(key) && are.has(key) && !isContested) continue;
    const cause = {
      step: `${where(site)} ${isOld(site) ? "no longer imports" : "now imports"} ${name}`,
    };
    markModule(flow, site.module.path, cause);
    if (name === "*") markTopLevel(flow, site, cause);
    else markName(flow, site.module.path, name, cause, site);
    if (!isOld(site)) markNewlyLoaded(flow, site, cause);
    for (const path of isOld(site) ? modulesImportedBy(world, site) : []) {
      if (!stillImported.has(path)) markUnloaded(flow, path, edited, cause);
    }
  }
}

function bindingsOf(site: Site): { site: Site; name: string; key: string }[] {
  const { node } = site;
  // An import that moves into a branch, or out of one, is no longer the same.
  const branch = node.parent?.type === "module" ? "" : `${node.start} ${site.module.text.length}`;
  return (node.imports ?? []).flatMap((each) =>
    namesBoundBy(each).map((name, index) => ({
      site,
      name,
      key: [branch, each.level, each.module, each.names[index]?.name, name].join(" "),
    })),
  );
}

/** A module that nothing loaded before now does what its top level says. */
export function markNewlyLoaded(flow: Flow, site: Site, cause: Cause): void {
  for (const path of modulesImportedBy(flow.world, site)) {
    if (!flow.world.map.sources.has(path))
      markFirstLoad(flow, path, because(cause, `that loads ${path}`));
  }
}

export function markFirstLoad(flow: Flow, path: string, cause: Cause): void {
  flow.once(`first load ${path}`, () => {
    const module = flow.world.after.module(path);
    const parts = module ? runningParts(module.root) : [];
    if (!module || module.problem) {
      flow.reachAll(because(cause, "what it does at import cannot be read"));
      return;
    }
    for (const node of module.root.children)
      if (!guardOf(module, node)) markEffects(flow, { module, node }, cause);
    for (const node of parts)
      if (node.imports && !guardOf(module, node)) markNewlyLoaded(flow, { module, node }, cause);
  });
}

/** If that was the last import of a module, what it did at import no longer happens. */
function markUnloaded(flow: Flow, path: string, removed: readonly Site[], from: Cause): void {
  const { world } = flow;
  const module = world.before.module(path);
  const others = importsOfModule(world, path).filter(
    ({ site }) =>
      placeOf(site.node).in === "module" &&
      !guardOf(site.module, site.node) &&
      !removed.some(({ node }) => node === site.node),
  );
  const isParent =
    path.endsWith("/__init__.py") &&
    removed.some((site) => site.module.path.startsWith(posix.dirname(path)));
  if (others.length > 0 || isParent || !module) return;
  const cause = because(from, `${path} may no longer be loaded`);
  // Importing a submodule also sets it as an attribute of its package.
  const parent = posix.join(path, path.endsWith("/__init__.py") ? "../.." : "..", "__init__.py");
  markName(flow, parent, stemOf(path), cause);
  for (const node of module.root.children)
    if (!guardOf(module, node)) markEffects(flow, { module, node }, cause);
}

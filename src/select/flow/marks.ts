import type { ProjectPath } from "../../domain/ids.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { ancestors, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  definitionsAround,
  isClass,
  isDefinition,
  isFunction,
  lineAt,
  linesOf,
  linesReaching,
  nameOf,
  nodeOnLine,
  placeOf,
} from "../compare/statements.ts";
import { markHolders } from "./computed-imports.ts";
import { markEffects } from "./effects.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markImporters } from "./importers.ts";
import { markMember } from "./members.ts";
import { markBindings } from "./names.ts";
import type { Site } from "./world.ts";

export function where({ module, node }: Site): string {
  return `${module.path}:${lineAt(module, node.start)}`;
}

/** Whatever this unit did may now come out otherwise. */
export function markUnits(flow: Flow, units: Iterable<number>, cause: Cause): void {
  for (const index of units) {
    const unit = flow.world.map.units[index];
    if (!unit || !flow.add(index, cause)) continue;
    if (unit.kind === "session") {
      flow.reachAll(because(cause, "that is part of pytest's start-up or of a hook"));
    } else if (unit.kind === "collection") {
      keepFirst(flow.whole, unit.name, because(cause, `that is part of collecting ${unit.name}`));
    } else if (unit.kind === "fixture") {
      const users = flow.world.unitsBy("uses", index);
      markUnits(flow, users, because(cause, `that is part of the shared fixture ${unit.name}`));
    } else if (unit.kind === "statement") {
      flow.once(`unit ${index}`, () => markImportTime(flow, unit.name, unit.line ?? 0, cause));
    }
  }
}

function markImportTime(flow: Flow, path: ProjectPath, line: number, from: Cause): void {
  const cause = because(from, `that is part of importing ${path}, at line ${line}`);
  const module = flow.world.before.module(path);
  if (!module || module.problem || line === 0) {
    markImporters(flow, path, cause);
    return;
  }
  const place = placeOf(nodeOnLine(module, line));
  const node = place.in === "module" ? place.statement : place.definition;
  markTopLevel(flow, { module, node }, cause);
}

/** The expression at this site may now have another value. */
export function markSite(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  const place = placeOf(node);
  if (place.in === "module") {
    markTopLevel(flow, { module, node: place.statement }, cause);
  } else if (place.in === "function") {
    const { statement } = place;
    // A nested function keeps its defaults and decorators for whoever calls it later.
    const lines = isDefinition(statement)
      ? linesOf(module, statement)
      : linesReaching(module, statement);
    markRan(flow, { module, node: statement }, flow.world.unitsOn(module.path, lines), cause);
  } else if (isFunction(place.member)) {
    const owner = { module, node: place.definition };
    markMember(flow, owner, [{ module, node: place.member }], cause);
  } else {
    markTopLevel(flow, { module, node: place.definition }, cause);
  }
}

/** These units ran the code at this site, in a function. */
export function markRan(flow: Flow, site: Site, ran: Iterable<number>, cause: Cause): void {
  const units = new Set([...ran].filter((unit) => flow.canReach(unit)));
  if (units.size === 0) return;
  if ([...units].some((unit) => !flow.units.has(unit)) || !flow.suspected.has(site.node)) {
    flow.suspected.add(site.node);
    flow.suspects.push({ ...site, units, cause });
  }
  // A finalizer runs whenever it may, but always on behalf of whoever made the object.
  const [definition, owner] = definitionsAround(site.node);
  if (definition && owner && nameOf(definition) === "__del__") {
    markSite(flow, { module: site.module, node: owner }, because(cause, "that is in a finalizer"));
  }
  markUnits(flow, units, cause);
}

/** Whoever ran a line of a function within this node. */
export function markWithin(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  markRan(flow, site, flow.world.unitsOn(module.path, linesOf(module, node)), cause);
}

/** A statement at a module's top level, of its old text or its new, may now do something else. */
export function markTopLevel(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  const isRecorded = module.codebase === flow.world.before;
  flow.once(`statement ${isRecorded} ${module.path} ${node.start} ${node.end}`, () => {
    const guard = guardOf(module, node);
    if (guard === "typing") return;
    if (guard === "script") return markScript(flow, module.path, cause);
    markModule(flow, module.path, cause);
    if (isRecorded) {
      const named = isClass(node) || isFunction(node) ? nameOf(node) : `the code at ${where(site)}`;
      markWithin(flow, site, because(cause, `${named} is entered`));
      for (const unit of unitsOfStatement(flow, site)) keepFirst(flow.units, unit, cause);
    }
    markBindings(flow, site, cause);
    markEffects(flow, site, cause);
  });
}

/** Something at the module's top level differs: it may not load, and any of its names may matter. */
export function markModule(flow: Flow, path: ProjectPath, cause: Cause): void {
  keepFirst(flow.loads, path, cause);
  markHolders(flow, path, cause);
}

/** Code under `if __name__ == "__main__"` differs. */
export function markScript(flow: Flow, path: ProjectPath, cause: Cause): void {
  const isRun = flow.world.map.modules.some(
    ([name, other]) => name === "__main__" && other === path,
  );
  if (isRun) markModule(flow, path, cause);
}

export function unitsOfStatement({ world }: Pick<Flow, "world">, { module, node }: Site): number[] {
  const [first, last] = linesOf(module, node);
  return world.unitsBy("statementsIn", module.path).filter((index) => {
    const line = world.map.units[index]?.line ?? 0;
    return line >= first && line <= last;
  });
}

/** Code under `if TYPE_CHECKING` never runs, and under `if __name__ == "__main__"` no import runs it. */
export function guardOf({ text }: Module, statement: Syntax): "typing" | "script" | undefined {
  for (const node of [statement, ...ancestors(statement)]) {
    const isBare = node.type === "if_statement" && !field(node, "alternative");
    const owner = node.field === "consequence" ? node.parent : isBare ? node : undefined;
    const condition = field(owner, "condition");
    const test = condition ? text.slice(condition.start, condition.end) : "";
    if (/^(\w+\.)?TYPE_CHECKING$/.test(test)) return "typing";
    if (/^__name__ *== *["']__main__["']$/.test(test)) return "script";
  }
  return undefined;
}

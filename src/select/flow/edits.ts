import type { ProjectPath } from "../../domain/ids.ts";
import { blockOf } from "../../languages/python/codebase/definitions.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { descendants, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { mayNotLoad } from "../compare/code-text.ts";
import type { Edit } from "../compare/compare.ts";
import {
  isDefinition,
  isFunction,
  leavesTrace,
  lineAt,
  linesOf,
  linesReaching,
  placeOf,
} from "../compare/statements.ts";
import { readsAnnotations } from "./classes.ts";
import { markNewWrites } from "./effects.ts";
import { exportsOf } from "./exports.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markImportEdits, markNewlyLoaded } from "./import-edits.ts";
import { markImporters } from "./importers.ts";
import { markModule, markRan, markSite, markTopLevel, markUnits, markWithin } from "./marks.ts";
import { markMember } from "./members.ts";
import { markMovedLines } from "./moved-lines.ts";
import { markName } from "./names.ts";
import { markProse } from "./prose.ts";
import { doctestsOf } from "./pytest-names.ts";
import type { Site } from "./world.ts";

type Versions = { old: Module; next: Module };

/** Marks what differs between the recorded text of a module and its text now. */
export function markEditedModule(flow: Flow, path: ProjectPath): void {
  const commentMoves = flow.world.commentMoves(path);
  if (commentMoves) {
    markMovedLines(flow, path, commentMoves);
    return;
  }
  const comparison = flow.world.compare(path);
  if (!comparison) {
    markImporters(flow, path, {
      step: `${path} changed, and cannot be compared statement by statement`,
    });
    return;
  }
  const { old, next, edits, moves } = comparison;
  if (edits.length > 0 || mayNotLoad(old.text, next.text))
    keepFirst(flow.loads, path, { step: `${path} changed, so it must still load` });
  const imports: Site[] = [];
  for (const edit of edits) {
    const site =
      "after" in edit
        ? { module: next, node: edit.after }
        : { module: old, node: "before" in edit ? edit.before : edit.owner };
    const isImport =
      (edit.kind === "added" || edit.kind === "removed") &&
      site.node.imports &&
      placeOf(site.node).in === "module";
    if (site.node.type === "future_import_statement") markFuture(flow, comparison);
    else if (isImport) imports.push(site);
    else
      markEdit(flow, comparison, edit, {
        step: `${path}:${lineAt(site.module, site.node.start)} ${VERBS[edit.kind]}`,
      });
  }
  markImportEdits(flow, imports);
  markMovedLines(flow, path, moves);
}

/** `from __future__ import annotations` makes text of every annotation in the module. */
function markFuture(flow: Flow, { old }: Versions): void {
  const cause = { step: `${old.path} has other __future__ imports` };
  markModule(flow, old.path, cause);
  for (const owner of old.root.children.filter(isDefinition)) {
    const members = isFunction(owner) ? [] : blockOf(owner).children;
    for (const each of [owner, ...members])
      markAnnotation(flow, { module: old, node: each }, cause);
  }
}

const VERBS: Record<Edit["kind"], string> = {
  added: "is new or changed",
  removed: "of the recorded text is gone or changed",
  redefined: "changed",
  docstring: "has another docstring",
  annotation: "has other annotations",
};

function markEdit(flow: Flow, { old, next }: Versions, edit: Edit, cause: Cause): void {
  switch (edit.kind) {
    case "removed":
      markRemoved(flow, { module: old, node: edit.before }, cause);
      break;
    case "added":
      markAdded(
        flow,
        { module: next, node: edit.after },
        { module: old, node: edit.anchor },
        edit.owner,
        cause,
      );
      break;
    case "redefined": {
      const [before, after] = [
        { module: old, node: edit.before },
        { module: next, node: edit.after },
      ];
      markRemoved(flow, before, cause);
      markAdded(flow, after, before, edit.before, cause);
      break;
    }
    case "docstring":
      if (isDefinition(edit.owner))
        markProse(flow, { module: old, node: edit.owner }, "docstring", cause);
      else {
        markName(flow, old.path, "__doc__", cause);
        markUnits(flow, doctestsOf(flow.world, old.path), because(cause, "it may be a doctest"));
      }
      break;
    case "annotation":
      markAnnotation(flow, { module: old, node: edit.owner }, cause);
  }
}

function markAnnotation(flow: Flow, site: Site, cause: Cause): void {
  const place = placeOf(site.node);
  if (readsAnnotations(site)) markSite(flow, site, cause);
  else if (isDefinition(site.node)) markProse(flow, site, "annotation", cause);
  else if (place.in === "class")
    markProse(flow, { module: site.module, node: place.definition }, "annotation", cause);
}

function markRemoved(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  const place = placeOf(node);
  if (place.in !== "function") {
    if (!markExports(flow, site, cause)) markSite(flow, site, cause);
  } else if (place.statement !== node) markSite(flow, site, cause);
  else {
    markWithin(flow, site, cause);
    if (node.type === "case_clause")
      markRan(flow, site, flow.world.unitsOn(module.path, linesReaching(module, node)), cause);
  }
}

/** `anchor` and `owner` are in the recorded text, where the new statement has no place. */
function markAdded(flow: Flow, site: Site, anchor: Site, owner: Syntax, cause: Cause): void {
  const { world } = flow;
  const { module: old } = anchor;
  const place = placeOf(site.node);
  for (const node of descendants(
    site.node,
    (child) => place.in === "function" || !isDefinition(child),
  )) {
    if (node.imports && place.in !== "function")
      markNewlyLoaded(flow, { module: site.module, node }, cause);
  }
  if (place.in === "function") {
    const inLocalClass = place.statement !== site.node;
    if (inLocalClass) markSite(flow, anchor, cause);
    // Coming to a function's first line, or to an `else`, shows only in the lines of its body.
    const isWhole =
      (anchor.node === owner && isDefinition(owner)) || anchor.node.type === "else_clause";
    const units = world.unitsOn(
      old.path,
      isWhole ? linesOf(old, anchor.node) : linesReaching(old, anchor.node),
    );
    if (isWhole && isDefinition(owner)) markSite(flow, anchor, cause);
    markRan(flow, anchor, units, cause);
    const runsAtImport = [...units].some((unit) => world.map.units[unit]?.kind === "statement");
    if (units.size > 0) markNewWrites(flow, site, runsAtImport, cause);
    return;
  }

  const around = placeOf(anchor.node);
  const oldTop = {
    module: old,
    node: around.in === "module" ? around.statement : around.definition,
  };
  if (place.in === "class" && place.member === site.node && isFunction(site.node)) {
    markMember(flow, oldTop, [site], cause);
  } else if (place.in === "class" && !leavesTrace(site.node) && !readsAnnotations(site)) {
    markProse(flow, oldTop, "annotation", cause);
  } else if (!markExports(flow, site, cause)) {
    const top = place.in === "module" ? place.statement : place.definition;
    markTopLevel(flow, { module: site.module, node: top }, cause);
    if (top !== site.node) markTopLevel(flow, oldTop, cause);
  }
}

/** A literal `__all__` matters only for the names that enter or leave it. True if the site is one. */
function markExports(flow: Flow, site: Site, cause: Cause): boolean {
  const { world } = flow;
  const { path } = site.module;
  if (!site.module.text.startsWith("__all__", site.node.start)) return false;
  const [was, is] = [world.before.module(path), world.after.module(path)].map(
    (module) => module && exportsOf(module),
  );
  markModule(flow, path, cause);
  if (!was || !is) {
    for (const name of site.module.scope.names.keys()) markName(flow, path, name, cause);
    return false;
  }
  const differing = [...was, ...is].filter((name) => was.includes(name) !== is.includes(name));
  for (const name of ["__all__", ...differing]) markName(flow, path, name, cause);
  return true;
}

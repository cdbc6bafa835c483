import type { ProjectPath } from "../../domain/ids.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { positionalArguments } from "../../languages/python/codebase/syntax.ts";
import { linesReaching, placeOf } from "../compare/statements.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markRan, markSite, markUnits, unitsOfStatement, where } from "./marks.ts";
import { expressionAt, type Mention, mentionsOf } from "./mentions.ts";
import { isTestTime } from "./phases.ts";
import { mayName } from "./wholesale.ts";
import type { World } from "./world.ts";

const LOADERS = ["import_module", "resolve_name", "run_path", "run_module", "exec_module", "load"];

/** Whoever got hold of the module without an import statement, and so may use any of its names. */
export function markHolders(flow: Flow, path: ProjectPath, from: Cause): void {
  flow.once(`holders ${path}`, () => {
    const { world } = flow;
    const holders = new Set(world.unitsBy("holds", path));
    const cause = because(from, `${path} is run as a script, or imported by a computed name`);
    markUnits(flow, holders, cause);
    markBorrowers(flow, path, from);
    // A register of plugins loads each only once, and later tests find it there.
    for (const call of holders.size > 0 ? loaderCallsOf(world) : []) {
      if (call.node.text !== "import_module" || mayImport(world, call, path))
        markCall(flow, call, (unit) => holders.has(unit), from);
    }

    // The map sees `__import__` only where it is the first to load a module.
    const loaders = new Set(world.unitsBy("loads", path));
    for (const call of dunderCallsOf(world)) {
      if (mayImport(world, call, path))
        markCall(flow, call, (unit) => loaders.has(unit) || isTestTime(world, unit), from);
    }
  });
}

/** Django, for one, imports its URLs for the first test that needs them, and keeps them for the rest. */
function markBorrowers(flow: Flow, path: ProjectPath, from: Cause): void {
  const { world } = flow;
  if (world.unitsBy("lends", path).length === 0) return;
  const cause = because(from, `a library imports ${path}, and may keep it`);
  if (world.unitsBy("testsIn", path).length > 0) keepFirst(flow.whole, path, cause);
  else flow.reachAll(cause);
}

function mayImport(world: World, { module, node }: Mention, path: ProjectPath): boolean {
  const [name] = positionalArguments(expressionAt(node).parent);
  return !name || mayName(world, { module, node: name }, path);
}

function markCall(flow: Flow, call: Mention, got: (unit: number) => boolean, from: Cause): void {
  const { module, node } = call;
  const cause = because(from, `${where(call)} may import it by a computed name`);
  const place = placeOf(node);
  if (place.in === "function") {
    const ran = flow.world.unitsOn(module.path, linesReaching(module, place.statement));
    markRan(flow, { module, node: place.statement }, [...ran].filter(got), cause);
    return;
  }
  const top = place.in === "module" ? place.statement : place.definition;
  if (unitsOfStatement(flow, { module, node: top }).some(got)) markSite(flow, call, cause);
}

const loaderCallsOf = memoizeWeakly((world: World) =>
  LOADERS.flatMap((word) => callsOf(world, word)),
);
const dunderCallsOf = memoizeWeakly((world: World) => callsOf(world, "__import__"));

function callsOf(world: World, name: string): Mention[] {
  // Of all that is called `load`, only an entry point's takes no argument.
  const opening = name === "load" ? "load()" : `${name}(`;
  return mentionsOf(world, name, (_, text, at) => text.startsWith(opening, at)).filter(
    ({ node }) => expressionAt(node).field === "function",
  );
}

import { posix } from "node:path";
import type { ProjectPath } from "../../domain/ids.ts";
import type { Change } from "../../domain/selection.ts";
import type { Read } from "../../domain/test-map.ts";
import { ancestors } from "../../languages/python/codebase/syntax.ts";
import { isStatement } from "../compare/statements.ts";
import { markEditedModule } from "./edits.ts";
import { markLostWrites } from "./effects.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markFirstLoad } from "./import-edits.ts";
import { importsOfModule, markImport, markImporters } from "./importers.ts";
import { markUnits } from "./marks.ts";
import { mentionsOf } from "./mentions.ts";
import { type Libraries, markLibrary, markVersionReaders } from "./packages.ts";

export type FileContext = {
  libraries: Libraries;
  /** Whether pytest would collect a file that the map does not know. */
  mayCollect(path: ProjectPath): boolean;
  /** Whether a folder was there when the map was recorded, and still is. */
  isLasting(folder: ProjectPath): boolean;
  /** Whether a file that no test was seen to touch can be taken not to matter. */
  isInert(change: Change): boolean;
};

const VERBS = { added: "is new", modified: "changed", deleted: "is gone" };
/** They are built or installed from, so a test that also reads one is not all that it affects. */
const BUILD_INPUT =
  /\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|pxi|rs|f|f90|cu|lock|pth)$|(^|\/)(setup\.py|\w+_build\.py|(site|user)customize\.py|Dockerfile|meson\.build|CMakeLists\.txt|requirements.*\.txt)$|^build\.py$/;

export function markChange(flow: Flow, change: Change, context: FileContext): void {
  const { world } = flow;
  const { path, kind } = change;
  const cause = { step: `${path} ${VERBS[kind]}` };
  const isSeen = markTouchers(flow, change, context, cause);
  const isCollected = world.map.suiteFiles.includes(path);
  const isLoaded = world.map.sources.has(path);

  if (kind !== "deleted" && (isCollected ? !isLoaded : context.mayCollect(path)))
    markTestFile(flow, path, cause);
  if (kind === "deleted") markLostWrites(flow, world.unitsBy("testsIn", path), cause);
  if (path === "pyproject.toml") markVersionReaders(flow, cause);
  if (BUILD_INPUT.test(path) && !isLoaded && !context.isInert(change)) {
    flow.reachAll(because(cause, "the environment or an extension may be built from it"));
  } else if (!path.endsWith(".py")) {
    if (!isSeen && !isCollected && !context.isInert(change))
      flow.reachAll(because(cause, "no test was seen to touch it, so any may depend on it"));
  } else if (isLoaded && kind === "modified") markEditedModule(flow, path);
  else if (isLoaded) markImporters(flow, path, cause);
  else markUnloadedModule(flow, change, cause);
}

function markTestFile(flow: Flow, path: ProjectPath, cause: Cause): void {
  keepFirst(flow.whole, path, cause);
  if (!path.endsWith(".py")) return;
  markFirstLoad(flow, path, because(cause, "pytest imports it"));
  // Outside packages, pytest refuses the second of two test files with one name.
  for (const other of flow.world.map.suiteFiles) {
    if (posix.basename(other) === posix.basename(path))
      keepFirst(flow.collects, other, because(cause, `${other} has the same name`));
  }
}

/** Whether any unit was seen to depend on the file. */
function markTouchers(
  flow: Flow,
  { path, kind }: Change,
  context: FileContext,
  cause: Cause,
): boolean {
  const { world } = flow;
  const readers = world.unitsBy("reads", path);
  for (const unit of readers) {
    for (const read of world.map.units[unit]?.reads ?? []) {
      if (read.path === path) markRead(flow, unit, read, context, cause);
    }
  }
  const runners = world.unitsBy("runs", path);
  for (const index of runners) {
    const unit = world.map.units[index];
    if (unit?.kind === "statement")
      markImporters(flow, unit.name, because(cause, `${unit.name} runs it`));
    else markUnits(flow, [index], because(cause, "it is run where lines cannot be recorded"));
  }
  if (runners.length > 0 && path.endsWith(".py")) markImporters(flow, path, cause);
  // A probe also tells a file's size and age.
  if (!path.endsWith(".py"))
    markUnits(flow, world.unitsBy("probes", path), because(cause, "it is looked at"));
  if (kind === "modified") return readers.length + runners.length > 0;

  const probers = [...world.unitsBy("probes", path)];
  const listers: number[] = [];
  // A folder comes and goes with its files.
  for (let entry = path; entry !== "." && !entry.endsWith(".."); entry = posix.dirname(entry)) {
    listers.push(...world.unitsBy("lists", posix.dirname(entry)));
    if (context.isLasting(posix.dirname(entry))) break;
    probers.push(...world.unitsBy("probes", posix.dirname(entry)));
  }
  markUnits(flow, probers, because(cause, "its existence is checked"));
  markUnits(flow, listers, because(cause, "its folder is listed"));
  return readers.length + runners.length + probers.length + listers.length > 0;
}

function markRead(flow: Flow, unit: number, read: Read, context: FileContext, from: Cause): void {
  const { world } = flow;
  const { path, source, function: name = "", library } = read;
  // A traceback shows lines that the test ran itself. Only a test's own line numbers are ever checked.
  if (library === "traceback" && !world.before.isTestCode(path)) return;
  const cause = because(from, "it is read");
  markUnits(flow, [unit], cause);
  if (library && !path.endsWith(".py"))
    markLibrary(
      flow,
      context.libraries,
      library,
      because(from, `${library} reads it, and may keep it`),
    );
  for (const { module, node, role } of source
    ? mentionsOf(world, name, (other) => other === source)
    : []) {
    const definition = role === "definition" && ancestors(node).find(isStatement);
    if (definition) flow.suspects.push({ module, node: definition, units: new Set([unit]), cause });
  }
}

/** A Python file that no recorded unit loaded. */
function markUnloadedModule(flow: Flow, { path, kind }: Change, cause: Cause): void {
  const { world } = flow;
  const folder = posix.dirname(path);
  const parts = path.replace(/(\/__init__)?\.py$/, "").split("/");
  const names = parts
    .map((_, start) => parts.slice(start).join("."))
    .filter((name) => world.candidates("", name, 0).includes(path));
  const namesake = names.find((name) => world.map.outside.includes(name));
  if (namesake)
    flow.reachAll(because(cause, `a module named ${namesake} was loaded from elsewhere`));
  if (kind !== "added") return;

  const holdsLoadedCode = () =>
    [...world.map.sources.keys(), ...world.map.suiteFiles].some(
      (other) => folder === "." || other.startsWith(`${folder}/`),
    );
  if (posix.basename(path) === "conftest.py") {
    const text = world.after.tree.read(path)?.text ?? "pytest_";
    if (/\b(pytest_(?!asyncio)|collect_ignore|hookimpl)/.test(text))
      flow.reachAll(because(cause, "it may steer pytest"));
    keepFirst(flow.whole, folder, cause);
    markFirstLoad(flow, path, cause);
  } else if (posix.basename(path) === "__init__.py" && holdsLoadedCode()) {
    flow.reachAll(because(cause, "it changes how the files around it are imported"));
  }
  for (const name of names) {
    const prefixes = name.split(".").map((_, depth, all) => all.slice(0, depth + 1).join("."));
    const seekers = prefixes.flatMap((prefix) => world.unitsBy("misses", prefix));
    markUnits(flow, seekers, because(cause, `${name} was looked for`));
    if (seekers.length > 0) markFirstLoad(flow, path, cause);
    // A package takes the place of the module with its name, and an earlier folder of a later one.
    for (const [recorded, other] of world.map.modules)
      if (recorded === name) markImporters(flow, other, because(cause, `it may hide ${other}`));
  }
  for (const { site } of importsOfModule(world, path)) markImport(flow, site, cause);
  if (world.unitsBy("lists", folder).length > 0) markFirstLoad(flow, path, cause);
}

import { posix } from "node:path";
import type { Project } from "../../config/project.ts";
import { isSuiteFile } from "../../config/pytest-config.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { environmentOf, type Installation } from "../../domain/installation.ts";
import { memoize } from "../../domain/memo.ts";
import { type Change, deletedIn } from "../../domain/selection.ts";
import type { TestMap } from "../../domain/test-map.ts";
import type { Parse } from "../../languages/parser.ts";
import { type FileContext, markChange } from "../flow/files.ts";
import { because, type Cause, Flow, keepFirst, stepsOf } from "../flow/flow.ts";
import { markImporters } from "../flow/importers.ts";
import { markUnits } from "../flow/marks.ts";
import { markDrift, openLibraries } from "../flow/packages.ts";
import { settle } from "../flow/settle.ts";
import { addWitnesses } from "../flow/witnesses.ts";
import { FEW_TESTS, isUnder, openWorld } from "../flow/world.ts";
import { createInertCheck } from "../inert.ts";
import { readLayout } from "../static/layout.ts";
import type { Invocation } from "./invocation.ts";
import type { Reach, Tracing } from "./reach.ts";
import { readSource, type Snapshot } from "./snapshot.ts";
import { openVersions } from "./sources.ts";

export type TraceInput = {
  map: TestMap;
  changes: readonly Change[];
  /** Said to have changed, though they are as the map knows them. */
  suspected: readonly ProjectPath[];
  snapshot: Snapshot;
  invocation: Invocation;
  installation: Installation;
  args: readonly string[];
  /** Whether the text alone shows that a loaded module's code changed. */
  changesCode: boolean;
};

const NEARLY_ALL = 0.95;
const WORKFLOW = /(^|\/)\.github\/workflows\//;
const RUNS_TESTS = /\b(pytest|tox|nox|tests?|workflow_call)\b/i;

class ParserNeeded extends Error {}

/** Follows the changes through the map to the tests. */
export async function traceChanges(project: Project, input: TraceInput): Promise<Tracing> {
  // The parser is slow to load, and a change to comments or to documentation seldom needs it.
  if (!input.changesCode) {
    try {
      const tracing = trace(project, input, () => {
        throw new ParserNeeded();
      });
      // Neither storing the map nor widening may ask for it later.
      for (const { path } of input.changes) if (path.endsWith(".py")) tracing.movesIn(path);
      if (tracing.expected.length === 0) return tracing;
    } catch (error) {
      if (!(error instanceof ParserNeeded)) throw error;
    }
  }
  const { loadParser } = await import("../../languages/parser.ts");
  return trace(project, input, await loadParser("python"));
}

function trace(project: Project, input: TraceInput, parse: Parse): Tracing {
  const { map, changes, installation } = input;
  const edited = new Set(changes.map(({ path }) => path).filter((path) => path.endsWith(".py")));
  const readNow = memoize((path: ProjectPath) => readSource(project.root, path));
  const versions = openVersions(map, edited, readNow, input.invocation.config, parse);
  const world = openWorld(map, versions);
  const flow = new Flow(world, Math.max(world.testCount * NEARLY_ALL, FEW_TESTS));
  const context = contextOf(project, input);

  // Other files first: they are the likelier to settle the matter with no parsing.
  const ordered = changes.toSorted(
    (a, b) => Number(edited.has(a.path)) - Number(edited.has(b.path)),
  );
  const { packages } = environmentOf(installation);
  for (const change of ordered)
    flow.once(`change ${change.path}`, () => markChange(flow, change, context));
  flow.once("drift", () => markDrift(flow, context.libraries, packages));
  for (const path of input.suspected) {
    if (map.sources.has(path))
      markImporters(flow, path, { step: `${path} is said to have changed` });
    else markChange(flow, { path, kind: "modified" }, context);
  }
  const [first] = changes;
  const anyChange = { step: first ? `${first.path} changed` : "the installed packages changed" };
  for (const [index, { blind }] of map.units.entries()) {
    if (blind) markUnits(flow, [index], because(anyChange, `${blind[0]} may depend on anything`));
  }

  const gone = deletedIn(changes);
  const exists = (path: ProjectPath) => !gone.has(path);
  const finish = (): Reach => {
    settle(flow);
    if (!flow.everything) addWitnesses(flow, edited, exists);
    return reachOf(flow, input.snapshot, exists);
  };
  const reach = finish();
  const expected = [...flow.loads.keys()].filter((path) => map.sources.has(path) && exists(path));
  return {
    reach,
    expected,
    movesIn: (path) => versions.commentMoves(path) ?? versions.compare(path)?.moves,
    widen(unloaded) {
      for (const path of unloaded) markImporters(flow, path, { step: `${path} did not load` });
      return finish();
    },
  };
}

function reachOf(flow: Flow, snapshot: Snapshot, exists: (path: ProjectPath) => boolean): Reach {
  if (flow.everything)
    return {
      everything: stepsOf(flow.everything),
      units: new Map(),
      whole: new Map(),
      collects: new Map(),
    };
  const { suiteFiles } = flow.world.map;
  const known = new Set(suiteFiles);
  const whole = new Map(flow.whole);
  for (const [folder, cause] of flow.whole) {
    if (known.has(folder)) continue;
    const inside = suiteFiles.filter((path) => isUnder(folder, path));
    if (!snapshot.hashes.has(folder)) whole.delete(folder);
    for (const path of inside) keepFirst(whole, path, cause);
  }
  const told = <Key>(causes: Iterable<[Key, Cause]>) =>
    new Map([...causes].map(([key, cause]) => [key, () => stepsOf(cause)]));
  return {
    units: told(flow.units),
    whole: told([...whole].filter(([path]) => exists(path))),
    collects: told([...flow.collects].filter(([path]) => exists(path))),
  };
}

function contextOf(project: Project, input: TraceInput): FileContext {
  const { map, snapshot, invocation, changes, args } = input;
  const isProse = createInertCheck(project.settings.affectsNoTest);
  const layout = memoize(() =>
    readLayout(
      project,
      changes.map(({ path }) => path),
      args,
    ),
  );
  const unusual = memoize(
    () =>
      new Set(
        map.suiteFiles
          .filter((path) => !isSuiteFile(invocation.config, path))
          .map((path) => posix.extname(path)),
      ),
  );
  const foldersOf = memoize((hashes: TestMap["hashes"]) => {
    const folders = new Set<ProjectPath>(["."]);
    for (const path of hashes.keys()) {
      for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder))
        folders.add(folder);
    }
    return folders;
  });
  const isBystander = (path: ProjectPath) => {
    const folder = /^(docs?|examples?|benchmarks?)\//.exec(path)?.[0];
    if (folder)
      return ![...map.sources.keys(), ...map.suiteFiles].some((other) => other.startsWith(folder));
    return WORKFLOW.test(path) && !RUNS_TESTS.test(readSource(project.root, path) ?? "pytest");
  };
  return {
    libraries: openLibraries(input.installation),
    // A plugin may collect any file of a kind that it has collected before.
    mayCollect: (path) =>
      layout(undefined).suite.has(path) || unusual(undefined).has(posix.extname(path)),
    isLasting: (folder) =>
      foldersOf(map.hashes).has(folder) && foldersOf(snapshot.hashes).has(folder),
    isInert: ({ path, kind }) =>
      isProse(path) ||
      isBystander(path) ||
      // Python never loads these by itself, so whatever reads one is seen doing it.
      /\.pyi$|(^|\/)py\.typed$/.test(path) ||
      (kind === "deleted" && map.untracked.includes(path)) ||
      (path === "pyproject.toml" &&
        map.fingerprints.pyproject === invocation.fingerprints.pyproject),
  };
}

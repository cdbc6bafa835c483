import { posix } from "node:path";
import type { Project } from "../../config/project.ts";
import { type ProjectPath, pathOf } from "../../domain/ids.ts";
import {
  type Change,
  type Decision,
  deletedIn,
  type SelectedFile,
} from "../../domain/selection.ts";
import { readBlobs } from "../../system/git.ts";
import { decideAll, decideNone } from "../decisions.ts";
import { createInertCheck } from "../inert.ts";
import { type FactCache, openFactCache, scan } from "./fact-cache.ts";
import { listFiles, type ProjectFiles } from "./files.ts";
import { describeChange, flow, type Reach } from "./flow.ts";
import {
  ANY_MODULE,
  ANY_TEST_FILE,
  buildGraph,
  type Graph,
  isTestModule,
  PYTEST,
} from "./graph.ts";
import { type Layout, readLayout } from "./layout.ts";
import { createNames } from "./names.ts";

const BASIS = "static graph";
const BUILD_SCRIPT = /(^|\/)(setup|hatch_build|pdm_build)\.py$|^build\.py$/;

/** The files that pytest may collect, as far as its settings tell. */
export function suiteFiles(project: Project, args: readonly string[] = []): ProjectPath[] {
  return [...readLayout(project, [...listFiles(project).blobs.keys()], args).suite];
}

/** Selects whole files, without a map. `base` is the commit that `changes` count from. */
export function selectStatically(
  project: Project,
  { changes, base }: { changes: readonly Change[]; base: string },
  args: readonly string[] = [],
): Decision {
  const all = (...steps: string[]) => decideAll(BASIS, steps);
  if (changes.length === 0) return decideNone(BASIS, "nothing has changed");

  const isInert = createInertCheck(project.settings.affectsNoTest);
  const untraced = changes.find(({ path }) => !isInert(path) && !isTraceable(path));
  if (untraced)
    return all(`${describeChange(untraced)}, and without a map any test may depend on it`);

  const files = listFiles(project);
  const paths = [...new Set([...files.blobs.keys(), ...changes.map(({ path }) => path)])];
  const layout = readLayout(project, paths, args);
  if (layout.opaqueOption)
    return all(`only pytest can tell what it collects with ${layout.opaqueOption}`);
  if (layout.suite.size === 0) return all("no file looks like a test, so pytest decides");
  const linked = changes.find(({ path }) => isBehindLink(files, path) && !isInert(path));
  if (linked) return all(`${describeChange(linked)}, and a symbolic link gives it another name`);

  const cache = openFactCache(project, files);
  const graph = graphOf(layout, paths, changes, cache);
  cache.save();
  const collector = graph.holders.get("collectsOtherFiles");
  if (collector) return all(`${collector} makes tests of files that only pytest can list`);

  const isLoaded = ({ path }: Change) => layout.suite.has(path) || graph.dependents.has(path);
  const meddler = findNewSideEffect(project, base, changes.filter(isLoaded), cache);
  if (meddler)
    return all(`${describeChange(meddler)}, and so did what its import does to other modules`);

  const seeds = changes.map((change) => {
    const standIn =
      isTestModule(change.path) && layout.suite.has(change.path) ? ANY_TEST_FILE : ANY_MODULE;
    return { change, nodes: isInert(change.path) ? [] : [standIn] };
  });
  const reach = flow(graph, seeds);
  if (reach.changeOf(PYTEST)) return all(...reach.chainTo(PYTEST));
  return decisionOf(layout, changes, reach);
}

function isTraceable(path: ProjectPath): boolean {
  return path.endsWith(".py") && !path.startsWith("../") && !BUILD_SCRIPT.test(path);
}

function isBehindLink({ links }: ProjectFiles, path: ProjectPath): boolean {
  return [...links.values()].some((target) => path === target || path.startsWith(`${target}/`));
}

function graphOf(
  layout: Layout,
  paths: readonly ProjectPath[],
  changes: readonly Change[],
  { factsOf }: FactCache,
): Graph {
  const known = new Set(paths);
  const changed = new Set(changes.map(({ path }) => path));
  const loose = paths.filter((path) =>
    path.endsWith(".py") ? !isTestModule(path) : changed.has(path),
  );
  const build = (packagesAsRoots: readonly ProjectPath[]) => {
    const roots = packagesAsRoots.filter((path) => path.endsWith("__init__.py")).map(posix.dirname);
    const names = createNames(paths, loose, layout.importRoots, roots);
    return buildGraph(layout, names, (path) => known.has(path), factsOf);
  };
  // A folder that gained or lost its `__init__.py` has, or had, its modules under their bare names.
  const graph = build(changes.flatMap(({ path, kind }) => (kind === "modified" ? [] : path)));
  return graph.holders.has("editsImportPath") ? build(paths) : graph;
}

/** Setting `os.environ` or patching a library at import can break tests that share no code with it. */
function findNewSideEffect(
  { root }: Project,
  base: string,
  changes: readonly Change[],
  { factsOf }: FactCache,
): Change | undefined {
  const modules = changes.filter(({ path }) => path.endsWith(".py") && !path.includes("\n"));
  const before = readBlobs(
    root,
    modules.map(({ path }) => `${base}:./${path}`),
  );
  return modules.find(
    ({ path }, index) =>
      scan(path, before[index] ?? Buffer.alloc(0))?.sideEffects !== factsOf(path)?.sideEffects,
  );
}

function decisionOf(layout: Layout, changes: readonly Change[], reach: Reach): Decision {
  const deleted = deletedIn(changes);
  // Outside packages, pytest refuses the second of two test files with one name.
  const newNames = new Map(
    changes.flatMap((change) =>
      change.kind === "added" && layout.suite.has(change.path) && isTestModule(change.path)
        ? [[posix.basename(change.path), change]]
        : [],
    ),
  );
  const causeOf = (path: ProjectPath) =>
    layout.suite.has(path) && !deleted.has(path)
      ? (reach.changeOf(path) ?? newNames.get(posix.basename(path)))
      : undefined;

  const [first, ...rest] = [...layout.suite].sort().flatMap((path): SelectedFile | [] => {
    const change = causeOf(path);
    return change ? { path, spared: [], tests: [], reason: describeChange(change) } : [];
  });
  return {
    basis: BASIS,
    selection: first
      ? { kind: "some", files: [first, ...rest] }
      : { kind: "none", reason: "no test depends on the changed files" },
    explain(test) {
      const path = pathOf(test);
      const change = causeOf(path);
      if (!change) {
        const why =
          layout.suite.has(path) && !deleted.has(path)
            ? `neither ${path} nor anything that it imports or names has changed`
            : `${path} is not a test file of this project`;
        return { selected: false, steps: [why] };
      }
      const namesake = [describeChange(change), `${path} has the same name, and may clash with it`];
      return { selected: true, steps: reach.changeOf(path) ? reach.chainTo(path) : namesake };
    },
  };
}

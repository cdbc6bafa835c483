import { posix } from "node:path";
import type { ProjectPath } from "../../domain/ids.ts";
import type { Layout } from "./layout.ts";
import { foldersOf, type Names } from "./names.ts";
import type { Facts } from "./scan.ts";
import type { Trait } from "./traits.ts";

/** Stands for every run of pytest: what it depends on, all tests do. */
export const PYTEST = "pytest";
/** Stand for whichever file changed. No path can clash with these. */
export const ANY_MODULE = "/any module";
export const ANY_TEST_FILE = "/any test file";

/** A file, one of the names above, or a group of files that one name may mean. */
export type GraphNode = string | readonly ProjectPath[];
/** `how` completes "<dependent> ... <dependency>". It is empty from a group or a stand-in to a file. */
type Edge = { dependent: GraphNode; how: string };

export type Graph = {
  /** Only what the suite can reach is in it. */
  dependents: ReadonlyMap<GraphNode, readonly Edge[]>;
  /** The first file found with each trait. */
  holders: ReadonlyMap<Trait, ProjectPath>;
};

const WIDENING: Partial<Record<Trait, string>> = {
  computesImports: "loads code by a computed name, which may be",
  startsProcesses: "starts a process, which may run",
  listsFolders: "lists a folder, which may hold",
  matchesSourceFiles: "has a pattern for Python files, which may match",
  framework: "uses a framework that may load",
};
const RUNS_DJANGO = "runs Django, which may load";
const NAMES_MODULES = /\.(pyx?|pxi|toml|ya?ml|ini|cfg|conf|json|ipynb|rst|md|txt)$/;

/** Follows every dependency from the suite's files outwards, reading only the files that it meets. */
export function buildGraph(
  layout: Layout,
  names: Names,
  has: (path: ProjectPath) => boolean,
  factsOf: (path: ProjectPath) => Facts | undefined,
): Graph {
  const dependents = new Map<GraphNode, Edge[]>();
  const holders = new Map<Trait, ProjectPath>();
  const testFolders = new Set([...layout.suite].filter(isTestModule).flatMap(nearFolders));
  const testFolderNames = new Set([...testFolders].map((folder) => posix.basename(folder)));
  const queue = new Set<GraphNode>(layout.suite);

  function link(dependent: GraphNode, how: string, dependency: GraphNode): void {
    const target =
      typeof dependency !== "string" && dependency.length === 1 ? dependency[0] : dependency;
    if (target === undefined || target === dependent) return;
    const edges = dependents.get(target) ?? [];
    dependents.set(target, edges);
    if (edges.at(-1)?.dependent !== dependent) edges.push({ dependent, how });
    queue.add(target);
  }

  function linkPlace(path: ProjectPath): void {
    if (path.endsWith(".py")) link(path, "is in the package", names.packagesOf(path).slice(0, 1));
    if (!layout.suite.has(path)) return;
    for (const folder of foldersOf(path)) {
      const conftest = posix.join(folder, "conftest.py");
      if (has(conftest)) link(path, "runs under", conftest);
    }
    if (/\.ya?ml$/.test(path)) link(path, "may run", ANY_MODULE);
  }

  function linkContent(path: ProjectPath, facts: Facts): void {
    const is = (trait: Trait) => facts.traits.includes(trait);
    for (const dotted of facts.imports)
      for (const files of names.modules(path, dotted)) link(path, "imports", files);
    for (const text of facts.strings) {
      for (const files of names.mentioned(path, text, is("locatesItself")))
        link(path, `has the string "${text}", which may mean`, files);
    }
    for (const trait of facts.traits) {
      if (!holders.has(trait)) holders.set(trait, path);
      const how = WIDENING[trait];
      if (how) link(path, how, ANY_MODULE);
    }
    if (is("django")) link(PYTEST, RUNS_DJANGO, ANY_MODULE);
    if (is("hooksWholeRun") && !isTestModule(path)) link(PYTEST, "calls the hooks in", path);
  }

  /** Tests of style and tests of pytest plugins take other test files as their data. */
  function linkOtherTests(path: ProjectPath, { traits, strings }: Facts): void {
    if (!traits.includes("listsFolders") && !traits.includes("startsProcesses")) return;
    if (!isTestModule(path) && !testFolders.has(posix.dirname(path))) return;
    const findsThem =
      traits.includes("locatesItself") ||
      traits.includes("matchesSourceFiles") ||
      strings.some((text) => testFolderNames.has(posix.basename(text)));
    if (findsThem) link(path, "looks through the project's files, and may read", ANY_TEST_FILE);
  }

  /** A registry depends on the modules that fill it, though it imports none of them. */
  function linkRegistries(path: ProjectPath, facts: Facts): void {
    const tracksSubclasses = (owner: ProjectPath) =>
      factsOf(owner)?.traits.includes("tracksSubclasses");
    const owners = [
      ...facts.alters.flatMap((dotted) => names.owner(path, dotted)),
      ...facts.extends.flatMap((dotted) => names.owner(path, dotted).filter(tracksSubclasses)),
    ];
    for (const owner of owners) link(owner, "may be altered by the import of", path);
  }

  for (const dotted of layout.preloadedModules)
    for (const files of names.modules("", dotted)) link(PYTEST, "may load", files);
  for (const path of layout.preloadedFiles) link(PYTEST, "may load", path);

  if (layout.usesDjango) link(PYTEST, RUNS_DJANGO, ANY_MODULE);

  for (const node of queue) {
    // A module that is loaded unseen has dependencies too, on a document for one.
    if (node === ANY_MODULE) for (const path of names.packaged) link(node, "", path);
    if (typeof node !== "string") {
      for (const path of node) link(node, "", path);
      continue;
    }
    linkPlace(node);
    if (!NAMES_MODULES.test(node) && !layout.suite.has(node)) continue;
    const facts = factsOf(node);
    if (!facts) {
      link(node, "is too large to analyse, and may use", ANY_MODULE);
      continue;
    }
    linkContent(node, facts);
    linkOtherTests(node, facts);
    if (!isTestModule(node)) linkRegistries(node, facts);
  }
  return { dependents, holders };
}

/** By convention, not by pytest's settings: those may match modules that other code loads too. */
export function isTestModule(path: ProjectPath): boolean {
  return /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/.test(path);
}

/** Where a test's helpers may live: its folder, and those above it short of the root. */
function nearFolders(path: ProjectPath): ProjectPath[] {
  const folders = foldersOf(path);
  return folders.length > 1 ? folders.slice(0, -1) : folders;
}

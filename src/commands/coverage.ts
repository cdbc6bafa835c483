import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { SuiteCoverage } from "../domain/coverage.ts";
import { UserError } from "../domain/errors.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import type { SourceTree } from "../domain/source.ts";
import { loadParser } from "../languages/parser.ts";
import {
  type Codebase,
  openCodebase,
  pytestConfigOf,
} from "../languages/python/codebase/codebase.ts";
import { openWorld } from "../select/flow/world.ts";
import { coverageOf } from "../select/map/coverage.ts";
import { readInvocation } from "../select/map/invocation.ts";
import { changesSince, readSource, takeSnapshot } from "../select/map/snapshot.ts";
import { openVersions } from "../select/map/sources.ts";
import { MAP_FILE, readMap } from "../select/map/store.ts";
import { runTests } from "./test.ts";

export type CoverageOptions = {
  args?: readonly string[];
  signal?: AbortSignal;
  /** A tree that the caller has parsed. Its parse serves for each file that has the recorded text. */
  parsed?: SourceTree;
};

/** Runs whatever it takes to bring the map up to date with the working tree. */
export async function currentCoverage(
  project: Project,
  { args, signal, parsed }: CoverageOptions = {},
): Promise<SuiteCoverage> {
  const { root } = project;
  const file = join(project.stateDir, MAP_FILE);
  const { config, invocation, unfiltered } = readInvocation(project, args);
  const stored = readMap(file);
  const all = !stored?.complete || ![invocation, unfiltered].includes(stored.invocation);
  const { run } = await runTests(project, { all, args, signal });
  signal?.throwIfAborted();

  const map = readMap(file);
  const changes = map ? changesSince(map, takeSnapshot(project), root) : [];
  const stale = changes.find(({ path }) => map?.sources.has(path));
  if (!map?.complete || stale) {
    const why =
      run.problem ??
      (stale ? `what ran is not ${stale.path} as it stands` : "pytest did not run to its end");
    throw new UserError(`The tests could not be recorded: ${why}`, { incomplete: true });
  }
  const versions = openVersions(
    map,
    new Set(),
    (path) => readSource(root, path),
    config,
    await loadParser("python"),
  );
  const before = parsed ? await sharingParse(versions.before, parsed) : versions.before;
  return coverageOf(openWorld(map, { ...versions, before }));
}

async function sharingParse(recorded: Codebase, tree: SourceTree): Promise<Codebase> {
  const parsed = await openCodebase(tree, pytestConfigOf(tree));
  const isSame = memoize(
    (path: ProjectPath) => tree.read(path)?.text === recorded.tree.read(path)?.text,
  );
  return { ...recorded, module: (path) => (isSame(path) ? parsed : recorded).module(path) };
}

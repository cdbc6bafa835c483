import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { SuiteCoverage } from "../domain/coverage.ts";
import { UserError } from "../domain/errors.ts";
import { loadParser } from "../languages/parser.ts";
import { openWorld } from "../select/flow/world.ts";
import { coverageOf } from "../select/map/coverage.ts";
import { readInvocation } from "../select/map/invocation.ts";
import { changesSince, readSource, takeSnapshot } from "../select/map/snapshot.ts";
import { openVersions } from "../select/map/sources.ts";
import { MAP_FILE, readMap } from "../select/map/store.ts";
import { runTests } from "./test.ts";

export type CoverageOptions = { args?: readonly string[]; signal?: AbortSignal };

/** Runs whatever it takes to bring the map up to date with the working tree. */
export async function currentCoverage(
  project: Project,
  { args, signal }: CoverageOptions = {},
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
  return coverageOf(openWorld(map, versions));
}

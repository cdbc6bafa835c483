import { rmSync } from "node:fs";
import { join, posix } from "node:path";
import type { Project } from "../config/project.ts";
import { UserError } from "../domain/errors.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { environmentOf } from "../domain/installation.ts";
import type { MappedSource, Recording, TestMap } from "../domain/test-map.ts";
import type { PytestRun } from "../domain/test-run.ts";
import type { RecordedRun } from "../pytest/recording/recorder.ts";
import { vocabularyOf } from "../select/flow/word-search.ts";
import { isNarrowed } from "../select/map/invocation.ts";
import { type Content, contentOf, withFailures } from "../select/map/refresh.ts";
import { hashFile, readSource, takeSnapshot, touchedBy } from "../select/map/snapshot.ts";
import { encodeMap, MAP_FILE, SHARD_MAP_FILE } from "../select/map/store.ts";
import { statePath, writeAtomically } from "../system/storage.ts";
import type { SelectionPlan } from "./selection-plan.ts";
import type { TestOptions } from "./test.ts";

type Outcome = TestOptions & {
  recorded?: RecordedRun;
  partition?: string;
};

const NOTHING_RECORDED: Recording = {
  units: [],
  lines: new Map(),
  calls: new Map(),
  suiteFiles: [],
  loaded: new Set(),
  modules: [],
  outside: [],
};

/** The map moves on only when the run did all that was due. An older one merely selects more. */
export function updateMap(project: Project, plan: SelectionPlan, outcome: Outcome): void {
  const { stored, invocation, decision } = plan;
  const { recorded, shard } = outcome;
  const recording = recorded ? recorded.recording : NOTHING_RECORDED;
  // One run with other arguments must not cost the map that the usual ones rely on.
  const isDetour =
    stored?.complete &&
    stored.invocation !== invocation.invocation &&
    decision.basis !== "request" &&
    !!outcome.args?.length;
  const isWhole =
    recording &&
    !isNarrowed(invocation, stored) &&
    !outcome.changed &&
    !isDetour &&
    !(recorded && hasHiddenFiles(recorded));
  const map = isWhole
    ? mapOf(project, plan, outcome, recording)
    : !shard && stored && withFailures(stored, recorded?.run.results ?? []);

  if (shard) rmSync(join(project.stateDir, SHARD_MAP_FILE), { force: true });
  try {
    if (map)
      writeAtomically(
        statePath(project.stateDir, shard ? SHARD_MAP_FILE : MAP_FILE),
        encodeMap(map),
      );
  } catch (error) {
    // The tests' verdict stands without a new map, unless the map is what was asked for.
    if (!(error instanceof UserError) || decision.basis === "request") throw error;
  }
}

/** What must run again, whatever changes: a red run must not turn green by being repeated. */
function owedAfter(
  { heldBack }: SelectionPlan,
  { suiteFiles }: Recording,
  run?: PytestRun,
): ProjectPath[] {
  const broken = run?.collectionErrors.map(({ path }) => path) ?? [];
  return [...new Set([...heldBack, ...broken, ...(run?.problem ? suiteFiles : [])])];
}

/** A folder that could not be collected hides files that the map would never learn of. */
function hasHiddenFiles({ run, recording }: RecordedRun): boolean {
  return run.collectionErrors.some(({ path }) => !recording?.suiteFiles.includes(path));
}

function mapOf(
  project: Project,
  plan: SelectionPlan,
  outcome: Outcome,
  recording: Recording,
): TestMap | undefined {
  const { stored, traced, decision, installation, invocation } = plan;
  if (!installation) return undefined;
  const isFull = decision.selection.kind === "all";
  const earlier =
    !isFull && stored && traced
      ? { ...traced, map: stored, selection: decision.selection }
      : undefined;
  const { paths, groupsOf, callsOf, firstFresh, ...content } = contentOf(recording, earlier);
  const { hashes, untracked, isPublic } = hashesAfterRun(project, plan, outcome, {
    paths,
    units: content.units,
  });

  const changed = new Set(earlier?.changes.map(({ path }) => path));
  const sourceOf = (path: ProjectPath): MappedSource => {
    const lines = { groups: () => groupsOf(path), calls: () => callsOf(path) };
    const isKept = hashes.get(path) && isPublic(path);
    const known = changed.has(path) ? undefined : earlier?.map.sources.get(path);
    const text = isKept ? (known?.text() ?? readSource(project.root, path)) : undefined;
    const words = text === undefined ? undefined : (known?.words() ?? vocabularyOf(text));
    return { ...lines, text: () => text, words: () => words };
  };
  const { shard, partition = "", recorded } = outcome;
  return {
    ...content,
    complete: isFull || earlier?.map.complete === true,
    invocation: invocation.invocation,
    fingerprints: invocation.fingerprints,
    environment: environmentOf(installation),
    hashes,
    untracked,
    sources: new Map(paths.map((path) => [path, sourceOf(path)])),
    owed: owedAfter(plan, recording, recorded?.run),
    shard: shard && { ...shard, partition, firstFresh },
  };
}

/** Of a file that changed during the run, or whose installed copy differs, nobody knows what ran. */
function hashesAfterRun(
  project: Project,
  { snapshot: before }: SelectionPlan,
  { alsoChanged, recorded }: Outcome,
  { paths, units }: Pick<Content, "paths" | "units">,
) {
  const { hashes, untracked } = takeSnapshot(project, alsoChanged);
  const visible = new Set(hashes.keys());
  const read = new Set(units.flatMap(touchedBy));
  for (const path of new Set([...before.hashes.keys(), ...visible])) {
    const isOutput = untracked.has(path) && !path.endsWith(".py") && !read.has(path);
    if (hashes.get(path) !== before.hashes.get(path) && !isOutput) hashes.set(path, "");
  }
  for (const path of [...paths, ...read]) {
    const hash = hashes.has(path) ? undefined : hashFile(join(project.root, path));
    if (hash !== undefined) {
      hashes.set(path, hash);
      untracked.add(path);
    }
    const copy = recorded?.copies.find(({ source }) => path.startsWith(`${source}/`));
    const installed = copy && hashFile(join(copy.installed, posix.relative(copy.source, path)));
    // An installer does not keep file modes.
    if (installed && !hashFile(join(project.root, path))?.startsWith(installed.replace(/x$/, "")))
      hashes.set(path, "");
  }
  return { hashes, untracked: [...untracked], isPublic: (path: ProjectPath) => visible.has(path) };
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { ProjectPath } from "../domain/ids.ts";
import { environmentOf, type Installation } from "../domain/installation.ts";
import { type Change, type Decision, deletedIn } from "../domain/selection.ts";
import type { TestMap } from "../domain/test-map.ts";
import { readInstallation } from "../pytest/environment.ts";
import { findBase } from "../select/base.ts";
import { mayNotLoad } from "../select/compare/code-text.ts";
import { decideAll } from "../select/decisions.ts";
import { type Invocation, readInvocation } from "../select/map/invocation.ts";
import {
  decisionOf,
  NO_CHANGE,
  type Reach,
  recordedFiles,
  suiteSizeOf,
  type Tracing,
} from "../select/map/reach.ts";
import { changesSince, readSource, type Snapshot, takeSnapshot } from "../select/map/snapshot.ts";
import { MAP_FILE, readMap } from "../select/map/store.ts";
import { keepWithin } from "../select/scope.ts";
import { unite } from "../select/unite.ts";

export type SelectionOptions = {
  base?: string;
  all?: boolean;
  /** More arguments for pytest. They can change what it collects. */
  args?: readonly string[];
  /** Treat exactly these files as the change. */
  changed?: readonly ProjectPath[];
  /** Files that may have changed though git does not show it, such as ignored ones. */
  alsoChanged?: readonly ProjectPath[];
  /** Only these files count as the suite. */
  within?: (path: ProjectPath) => boolean;
};

/** The state of things before a run, and what is to run. */
export type SelectionPlan = {
  decision: Decision;
  /** The files that `within` held back. */
  heldBack: ProjectPath[];
  snapshot: Snapshot;
  invocation: Invocation;
  installation?: Installation;
  /** The stored map, whether or not the decision could use it. */
  stored?: TestMap;
  /** Present if the decision rests on the stored map. */
  traced?: Omit<Tracing, "reach" | "widen"> & {
    changes: Change[];
    widen(unloaded: readonly ProjectPath[]): Promise<Pick<SelectionPlan, "decision" | "heldBack">>;
  };
};

export type RunState = Pick<SelectionPlan, "snapshot" | "installation">;

/** `onDue` hears early that pytest will have to run, if that is plain from the change itself. */
export async function planSelection(
  project: Project,
  options: SelectionOptions,
  onDue?: (state: RunState) => Promise<void>,
): Promise<SelectionPlan> {
  // Python answers while git and the map are read.
  const asked = readInstallation(project);
  const base = options.base === undefined ? undefined : findBase(project.root, options.base);
  const snapshot = takeSnapshot(project, options.alsoChanged);
  const stored = readMap(join(project.stateDir, MAP_FILE));
  const invocation = readInvocation(project, options.args);
  const map = options.all ? undefined : stored;
  const found = map ? changesSince(map, snapshot, project.root) : [];
  const changes = found.filter(({ path }) => options.changed?.includes(path) ?? true);
  const installation = await asked;
  const state = { snapshot, stored, invocation, installation };
  const finish = (decision: Decision) => applySettings(project, options, decision, stored);
  const statically = async () =>
    (await import("./static-selection.ts")).decideStatically(project, options, base);

  if (options.all)
    return { ...state, ...(await finish(decideAll("request", ["all tests were asked for"]))) };
  if (!map || !installation) return { ...state, ...(await finish(await statically())) };
  const outdated = whyOutdated(map, invocation, installation);
  if (outdated)
    return {
      ...state,
      ...(await finish(map.complete ? decideAll("map", [outdated]) : await statically())),
    };

  const changesCode = changes.some((change) => needsRun(project, map, change));
  if (changesCode) await onDue?.(state);

  const suspected =
    options.changed?.filter((path) => !changes.some((each) => each.path === path)) ?? [];
  const hasDrifted = !isSame(map.environment.packages, environmentOf(installation).packages);
  const input = {
    map,
    changes,
    suspected,
    snapshot,
    invocation,
    installation,
    args: options.args ?? [],
    changesCode,
  };
  const isIdle = changes.length + suspected.length === 0 && !hasDrifted;
  const tracing = isIdle
    ? NO_CHANGE
    : await (await import("../select/map/select.ts")).traceChanges(project, input);

  const gone = deletedIn(found);
  const known = new Set(map.suiteFiles);
  const decide = async (reach: Reach) => {
    const idle = isIdle
      ? "nothing has changed since the tests last ran"
      : "no test depends on what changed";
    const mapped = decisionOf(map, reach, (path) => gone.has(path), idle);
    return finish(
      map.complete ? mapped : unite(mapped, await statically(), (path) => known.has(path)),
    );
  };
  const widen = (unloaded: readonly ProjectPath[]) => decide(tracing.widen(unloaded));
  return { ...state, ...(await decide(tracing.reach)), traced: { ...tracing, changes, widen } };
}

/** A module whose code changed must at least be seen to load. */
function needsRun({ root }: Project, map: TestMap, { path, kind }: Change): boolean {
  const old = kind === "modified" ? map.sources.get(path)?.text() : undefined;
  return old !== undefined && mayNotLoad(old, readSource(root, path) ?? "");
}

function whyOutdated(
  map: TestMap,
  invocation: Invocation,
  { interpreter }: Installation,
): string | undefined {
  if (map.environment.interpreter !== interpreter) {
    return `the map was recorded on ${map.environment.interpreter}, and this is ${interpreter}`;
  }
  if (map.fingerprints.pytest !== invocation.fingerprints.pytest)
    return "pytest's settings changed";
  if (![invocation.invocation, invocation.unfiltered].includes(map.invocation))
    return "the map was recorded with other pytest arguments or variables";
  return undefined;
}

function isSame(a: Record<string, string>, b: Record<string, string>): boolean {
  return (
    Object.keys(a).length === Object.keys(b).length &&
    Object.keys(a).every((key) => a[key] === b[key])
  );
}

async function applySettings(
  project: Project,
  { within, args }: SelectionOptions,
  bare: Decision,
  map: TestMap | undefined,
): Promise<Pick<SelectionPlan, "decision" | "heldBack">> {
  const { alwaysRun } = project.settings;
  let decision = bare;
  if (alwaysRun.length > 0) {
    const { addAlwaysRun } = await import("../select/always-run.ts");
    const { suiteFiles } = await import("../select/static/select.ts");
    const recorded = map && bare.basis === "map" ? recordedFiles(map) : [];
    const known = new Map(recorded.map((file) => [file.path, file]));
    decision = addAlwaysRun(decision, alwaysRun, () =>
      suiteFiles(project, args).map((path) => known.get(path) ?? { path, tests: [] }),
    );
  }
  const { selection } = decision;
  const heldBack =
    selection.kind === "some" && within
      ? selection.files.map(({ path }) => path).filter((path) => !within(path))
      : [];
  if (within) decision = keepWithin(decision, within);
  const recorded =
    map && selection.kind === "all"
      ? recordedFiles(map).filter(({ path }) => existsSync(join(project.root, path)))
      : undefined;
  return { decision: { ...decision, suite: map && suiteSizeOf(map), recorded }, heldBack };
}

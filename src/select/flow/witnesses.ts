import type { ProjectPath } from "../../domain/ids.ts";
import { RETIRED } from "../../domain/test-map.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markUnits } from "./marks.ts";
import { isUnder } from "./world.ts";

/**
 * A module that no longer loads breaks all of its importers alike, so one of them is enough to
 * find out. The one that loaded it first also meets any import cycle as a full run would.
 */
export function addWitnesses(
  flow: Flow,
  edited: ReadonlySet<ProjectPath>,
  exists: (path: ProjectPath) => boolean,
): void {
  const { world } = flow;
  const { units, suiteFiles } = world.map;
  const suite = new Set(suiteFiles);
  const folders = new Map<ProjectPath, Cause>();
  const seen = new Set<ProjectPath>();
  // A hook that runs after the tests can fail any run, so it takes only one.
  const afterTests = flow.units.get(RETIRED);
  if (afterTests) folders.set(".", afterTests);

  const witness = (path: ProjectPath, cause: Cause): void => {
    if (seen.has(path)) return;
    seen.add(path);
    const loaders = [...world.unitsBy("loads", path), ...world.unitsBy("holds", path)];
    const [first = -1] = loaders.filter(
      (index) => units[index]?.kind === "test" || exists(units[index]?.name ?? ""),
    );
    const loader = units[first];
    if (suite.has(path)) keepFirst(flow.collects, path, cause);
    else if (loader?.kind === "statement") witness(loader.name, cause);
    else if (loader?.kind === "collection" && suite.has(loader.name)) witness(loader.name, cause);
    else if (loader?.kind === "test" || loader?.kind === "fixture") {
      const tests =
        loader.kind === "test"
          ? [first]
          : world.unitsBy("uses", first).filter((index) => units[index]?.kind === "test");
      markUnits(flow, tests.slice(0, 1), because(cause, "the test is the first to import it"));
    } else keepFirst(folders, loader?.name || ".", cause);
  };
  const isRunAnyway = (path: ProjectPath) =>
    !edited.has(path) &&
    [...world.unitsOn(path)].some(
      (index) => units[index]?.kind === "test" && flow.units.has(index),
    );
  for (const [path, cause] of flow.loads) {
    if (world.map.sources.has(path) && exists(path) && (suite.has(path) || !isRunAnyway(path)))
      witness(path, cause);
  }

  const tests = [...flow.units.keys()].flatMap((index) =>
    units[index]?.kind === "test" ? units[index].name.replace(/::.*/s, "") : [],
  );
  const chosen = [...tests, ...flow.collects.keys(), ...flow.whole.keys()].filter(exists);
  for (const [folder, cause] of folders) {
    if (chosen.some((path) => isUnder(folder, path))) continue;
    // Any file will do to start pytest there, so take the quickest to collect.
    const inside = suiteFiles.filter((path) => isUnder(folder, path) && exists(path));
    const sizeOf = (path: ProjectPath) => world.unitsBy("testsIn", path).length;
    const [smallest] = inside.toSorted((a, b) => sizeOf(a) - sizeOf(b));
    if (smallest) keepFirst(flow.collects, smallest, cause);
    else flow.reachAll(cause);
  }
}

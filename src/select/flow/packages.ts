import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Installation, normalisedName } from "../../domain/installation.ts";
import { memoize } from "../../domain/memo.ts";
import { because, type Cause, type Flow } from "./flow.ts";
import { importsNaming, markImport } from "./importers.ts";
import { markSite, where } from "./marks.ts";

type Library = {
  name: string;
  /** The top-level names under which it is imported. */
  modules: string[];
  /** Optional requirements too. */
  requires: string[];
  /** The groups of its entry points, less its commands. */
  plugsInto: string[];
  isEditable: boolean;
};

/** The installed distributions, read from disk when first asked for. */
export type Libraries = () => Library[];

export function openLibraries({ distributions }: Installation): Libraries {
  const read = memoize(() =>
    [...distributions].map(([name, { metadata }]) => readLibrary(name, metadata)),
  );
  return () => read(undefined);
}

function readLibrary(name: string, folder: string): Library {
  const found = (file: string, pattern: RegExp) => {
    const text = existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8") : "";
    return [...new Set([...text.matchAll(pattern)].map(([, match = ""]) => match))];
  };
  return {
    name,
    modules: [
      ...found("RECORD", /^([A-Za-z_]\w*)(?:\/|\.py,|\.[\w.-]*(?:so|pyd),)/gm),
      ...found("top_level.txt", /^(\w+)/gm),
    ],
    requires: found("METADATA", /^Requires-Dist: *([\w.-]+)/gm).map(normalisedName),
    plugsInto: found("entry_points.txt", /^\[(?!console_scripts|gui_scripts)(.+)\]/gm),
    isEditable: found("direct_url.json", /("editable": *true)/g).length > 0,
  };
}

/** Marks what can reach a distribution that was upgraded, added or removed since the recording. */
export function markDrift(
  flow: Flow,
  libraries: Libraries,
  packages: Record<string, string>,
): void {
  const { map } = flow.world;
  const recorded = map.environment.packages;
  for (const name of new Set([...Object.keys(recorded), ...Object.keys(packages)])) {
    const [was, is] = [recorded[name], packages[name]];
    if (was === is) continue;
    const cause = { step: `the package ${name} was ${was ?? "absent"} and is ${is ?? "absent"}` };
    const library = libraries().find((each) => each.name === name);
    if (!library) {
      const guess = name.replaceAll("-", "_");
      flow.reachAll(
        because(
          cause,
          map.outside.includes(guess) ? "it was loaded" : "what it held can no longer be told",
        ),
      );
    } else if (library.isEditable && was) markVersionReaders(flow, cause);
    else if (library.plugsInto.some((group) => !was || group === "pytest11"))
      flow.reachAll(because(cause, "it is a plugin"));
    else if (
      library.modules.length === 0 ||
      library.modules.some((module) => flow.world.unitsBy("misses", module).length > 0)
    ) {
      flow.reachAll(because(cause, "code may have looked for it"));
    } else if (was) {
      markVersionReaders(flow, cause);
      for (const module of library.modules)
        if (
          map.outside.includes(module) ||
          map.outside.some((each) => each.startsWith(`${module}.`))
        )
          markLibrary(flow, libraries, module, cause);
    }
  }
}

/** Whoever imports this top-level module, or a library that may. */
export function markLibrary(flow: Flow, libraries: Libraries, module: string, cause: Cause): void {
  flow.once(`library ${module}`, () => {
    const loaded = new Set(flow.world.map.outside.map((name) => name.replace(/\..*/, "")));
    const reaching = new Set(libraries().filter(({ modules }) => modules.includes(module)));
    for (const { name } of reaching) {
      const dependents = libraries().filter(
        (other) => other.requires.includes(name) && other.modules.some((each) => loaded.has(each)),
      );
      for (const dependent of dependents) reaching.add(dependent);
    }
    const plugin = [...reaching].find(
      ({ name, plugsInto }) => name === "pytest" || plugsInto.includes("pytest11"),
    );
    const names = new Set([module, ...[...reaching].flatMap(({ modules }) => modules)]);
    const imports = [...names]
      .flatMap((name) => importsNaming(flow.world, name))
      .filter(({ node }) =>
        node.imports?.some(
          (each) => each.level === 0 && names.has(each.module.replace(/\..*/, "")),
        ),
      );
    if (plugin) flow.reachAll(because(cause, `${plugin.name} uses it`));
    else if (imports.length === 0)
      flow.reachAll(because(cause, "it is loaded, but by no import in the project"));
    for (const site of imports) markImport(flow, site, cause);
  });
}

export function markVersionReaders(flow: Flow, cause: Cause): void {
  const readers = ["metadata", "importlib_metadata", "pkg_resources"].flatMap((word) =>
    importsNaming(flow.world, word),
  );
  for (const site of readers) {
    if (/importlib|pkg_resources/.test(site.module.text.slice(site.node.start, site.node.end))) {
      markSite(flow, site, because(cause, `${where(site)} may read its version`));
    }
  }
}

import { posix } from "node:path";
import { append, groupBy } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { memoize } from "../../domain/memo.ts";
import { createResolver } from "../../languages/python/modules.ts";

/**
 * Turns the names in a file into the project's files. Equal questions get the very same array,
 * so that a name which a thousand files share is followed only once.
 */
export type Names = {
  /** The module and each package on the way to it. */
  modules(importer: ProjectPath, dotted: string): (readonly ProjectPath[])[];
  /** The innermost of those: the one that holds the thing named. */
  owner(importer: ProjectPath, dotted: string): readonly ProjectPath[];
  /** What a string may mean. `nearby` adds folders beside and above the file that holds it. */
  mentioned(holder: ProjectPath, text: string, nearby: boolean): (readonly ProjectPath[])[];
  packagesOf(path: ProjectPath): ProjectPath[];
  /** The modules that are part of a package, and so not mere scripts. Tests are left out. */
  packaged: readonly ProjectPath[];
};

const NONE: readonly ProjectPath[] = [];
const isModule = (path: ProjectPath) => path.endsWith(".py");
const PLACEHOLDER = /[{%*]/;

/**
 * `loose` are the files that a folder's name or a `*.md` may stand for. `possibleRoots` are
 * packages that may be on `sys.path` themselves.
 */
export function createNames(
  paths: readonly ProjectPath[],
  loose: readonly ProjectPath[],
  importRoots: readonly ProjectPath[],
  possibleRoots: readonly ProjectPath[],
): Names {
  const resolver = createResolver(paths, [...importRoots, ...possibleRoots]);
  const byBasename = groupBy(paths, (path) => posix.basename(path));
  const byExtension = groupBy(
    loose.filter((path) => !isModule(path)),
    (path) => posix.extname(path),
  );
  const byFolder = new Map<ProjectPath, ProjectPath[]>();
  for (const path of loose) {
    for (const folder of foldersOf(path).slice(0, -1)) append(byFolder, folder, path);
  }
  const packages = new Set(byBasename.get("__init__.py")?.map((path) => posix.dirname(path)));
  const isPackaged = (path: ProjectPath) =>
    isModule(path) && packages.has(posix.dirname(path)) && !/^docs?\//.test(path);
  const roots = [...new Set([".", "src", ...importRoots])];

  const absolute = memoize((dotted: string): (readonly ProjectPath[])[] => {
    const end = dotted.lastIndexOf(".");
    const outer = end > 0 ? absolute(dotted.slice(0, end)) : [];
    const files = resolver.resolve("", dotted, 0);
    return files.length > 0 ? [...outer, files] : outer;
  });

  function modules(importer: ProjectPath, dotted: string): (readonly ProjectPath[])[] {
    if (!dotted.startsWith(".")) return absolute(dotted);
    const level = dotted.length - dotted.replace(/^\.+/, "").length;
    const parts = dotted.slice(level).split(".");
    return Array.from({ length: parts.length + 1 }, (_, count) =>
      resolver.resolve(importer, parts.slice(0, count).join("."), level),
    ).filter((files) => files.length > 0);
  }

  const foldersAt = (bases: readonly ProjectPath[], path: string) =>
    bases.map((base) => byFolder.get(posix.join(base, path).replace(/\/$/, "")) ?? NONE);

  const anywhere = memoize((text: string) => {
    const { dotted, folder, file, isPattern } = readString(text);
    const named = dotted.startsWith(".") ? [] : resolver.resolve("", dotted, 0);
    return [
      ...(dotted.startsWith(".") ? [] : absolute(dotted)),
      // Whoever is handed a package's name may import anything in it.
      ...named.flatMap((path) => foldersAt(["."], path.replace(/\/__init__\.py$/, ""))),
      ...(dotted ? foldersAt(roots, dotted.replaceAll(".", "/")) : []),
      ...(folder ? foldersAt(roots, folder) : []),
      byBasename.get(file) ?? NONE,
      (isPattern && byExtension.get(file.slice(file.lastIndexOf(".")))) || NONE,
    ].filter((files) => files.length > 0);
  });

  return {
    modules,
    owner: (importer, dotted) => modules(importer, dotted).at(-1) ?? NONE,
    packagesOf: resolver.packagesOf,
    packaged: loose.filter(isPackaged),
    mentioned(holder, text, nearby) {
      const isPackage = holder.endsWith("__init__.py");
      if (!nearby && !isPackage && !text.startsWith(".")) return anywhere(text);
      const { dotted, folder } = readString(text);
      const isRelative = /^\.+\w/.test(dotted);
      return [
        ...anywhere(text),
        ...(nearby && folder ? foldersAt(foldersOf(holder), folder) : []),
        ...(isRelative ? modules(holder, dotted) : []),
        // The package that a relative name counts from is an argument that we do not follow.
        (isRelative && byBasename.get(`${dotted.split(".").at(-1)}.py`)) || NONE,
        // `__all__` and lazy loaders list a package's modules by their bare names.
        ...(isPackage && dotted ? modules(holder, `.${dotted}`) : []),
      ].filter((files) => files.length > 0);
    },
  };
}

/** From the file's own folder up to `.`. */
export function foldersOf(path: ProjectPath): ProjectPath[] {
  const folders: ProjectPath[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1))
    folders.push(path.slice(0, end));
  return [...folders, "."];
}

/** The fixed parts of a string such as `app.backends.{name}`, `app.cli:main` or `docs/*.md`. */
function readString(text: string): {
  dotted: string;
  folder: string;
  file: string;
  isPattern: boolean;
} {
  const path = text.replace(/\\+/g, "/");
  const file = path.replace(/::.*/, "").split("/").at(-1) ?? "";
  const [fixed = ""] = path.split(PLACEHOLDER);
  const isWhole = fixed === path;
  const dotted = (isWhole ? fixed : fixed.replace(/[^.]*$/, "")).replace(/:.*|\.$/g, "");
  return {
    dotted: dotted.includes("/") ? "" : dotted,
    folder: isWhole ? fixed : fixed.replace(/[^/]*$/, ""),
    file,
    isPattern: PLACEHOLDER.test(file) || file.lastIndexOf(".") === 0,
  };
}

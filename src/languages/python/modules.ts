import { posix } from "node:path";
import { append } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";

type Resolver = {
  /**
   * The files that may be this module, the likeliest first; none for a module from outside the
   * project. `sys.path` is only known at run time, so there can be several.
   */
  resolve(importer: ProjectPath, dottedName: string, level: number): ProjectPath[];
  /** The `__init__.py` files that run before this module does, the innermost first. */
  packagesOf(path: ProjectPath): ProjectPath[];
};

type Candidate = { path: ProjectPath; root: string };

/** `pythonpath` is pytest's setting. Paths that are not Python files are ignored. */
export function createResolver(
  paths: Iterable<ProjectPath>,
  pythonpath: readonly ProjectPath[],
): Resolver {
  const files = new Set([...paths].filter((path) => path.endsWith(".py")));
  const declaredRoots = new Set([...pythonpath, ".", "src"]);

  // Any folder may be on `sys.path`, unless it is a package: then its modules carry its name.
  const byName = new Map<string, Candidate[]>();
  for (const path of files) {
    const parts = path.replace(/(\/__init__)?\.py$/, "").split("/");
    for (let start = 0; start < parts.length; start++) {
      const root = parts.slice(0, start).join("/") || ".";
      if (files.has(`${root}/__init__.py`) && !declaredRoots.has(root)) continue;
      append(byName, parts.slice(start).join("."), { path, root });
    }
  }

  const filesAt = (stem: string) =>
    [posix.join(stem, "__init__.py"), `${stem}.py`].filter((path) => files.has(path));

  return {
    resolve(importer, dottedName, level) {
      if (level > 0)
        return filesAt(posix.join(importer, "../".repeat(level), ...dottedName.split(".")));
      const candidates = byName.get(dottedName) ?? [];
      if (candidates.length < 2) return candidates.map(({ path }) => path);
      // pytest puts a test's own folder first on `sys.path`, and the folders of its conftests next.
      const rank = ({ root }: Candidate) =>
        importer.startsWith(`${root}/`) ? root.length + 1 : Number(declaredRoots.has(root));
      return candidates.toSorted((a, b) => rank(b) - rank(a)).map(({ path }) => path);
    },

    packagesOf(path) {
      const parts = path.split("/");
      return parts
        .map((_, depth) => [...parts.slice(0, depth), "__init__.py"].join("/"))
        .filter((init) => init !== path && files.has(init))
        .reverse();
    },
  };
}

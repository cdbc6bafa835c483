import { join, posix } from "node:path";
import type { Project } from "../config/project.ts";
import { type ProjectPath, pathOf } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import type { SourceTree } from "../domain/source.ts";
import { VERSION } from "../domain/version.ts";
import { git, records } from "../system/git.ts";
import { contentHash } from "../system/hash.ts";
import { statIfPresent } from "../system/stat.ts";
import type { Suite } from "./suite.ts";
import type { KeyOf } from "./trials/cache.ts";

const IMPORT_LINE = /^[ \t]*(?:from|import)[ \t].*/gm;
const NO_INPUT = /\.(md|rst|pyc)$|(^|\/)\.(coverage|pytest_cache|hypothesis)/;

/**
 * A mutant can lead a test into code that it never runs otherwise, so its verdicts depend on the
 * whole repository, less the test files that are not its own and that nothing imports.
 */
export function contentKeys(
  project: Project,
  tree: SourceTree,
  suite: Suite,
  suiteFiles: ReadonlySet<ProjectPath>,
  launcher: readonly string[],
): KeyOf {
  const textOf = (path: ProjectPath) => tree.read(path)?.text ?? "";
  const hashOf = memoize((path: ProjectPath) => contentHash(textOf(path)));
  const python = tree.paths.filter((path) => path.endsWith(".py"));
  const imported = new Set(
    python.flatMap(
      (path) =>
        textOf(path)
          .match(IMPORT_LINE)
          ?.join(" ")
          .split(/[\s.,()]+/) ?? [],
    ),
  );
  const shared = python.filter(
    (path) => !suiteFiles.has(path) || imported.has(posix.basename(path, ".py")),
  );
  const common = contentHash(
    JSON.stringify([
      VERSION,
      launcher,
      shared.map((path) => [path, hashOf(path)]),
      otherFiles(project, new Set(python.map((path) => project.prefix + path))),
    ]),
  );
  return (test) => (suite.tests.has(test) ? `${common}:${hashOf(pathOf(test))}` : undefined);
}

/** Data, settings and lock files: by git's id for them, or by size and time if they have changed. */
function otherFiles({ gitRoot }: Project, known: ReadonlySet<string>): string[] {
  const list = (...flags: string[]) => records(git(gitRoot, ["ls-files", "-z", ...flags]));
  const counts = (path: string) => !known.has(path) && !NO_INPUT.test(path);
  const changed = list("--modified", "--others", "--exclude-standard").filter(counts);
  return [
    ...list("--stage").filter((entry) => counts(entry.slice(entry.indexOf("\t") + 1))),
    ...changed.map((path) => {
      const stats = statIfPresent(join(gitRoot, path));
      return `${path} ${stats?.size} ${stats?.mtimeMs}`;
    }),
  ];
}

import type { Project } from "../config/project.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { Decision } from "../domain/selection.ts";
import { addAlwaysRun } from "../select/always-run.ts";
import { findBase } from "../select/base.ts";
import { changesSince, declaredChanges } from "../select/changes.ts";
import { decideAll } from "../select/decisions.ts";
import { keepWithin } from "../select/scope.ts";
import { selectStatically, suiteFiles } from "../select/static/select.ts";

export type SelectionOptions = {
  base?: string;
  all?: boolean;
  /** More arguments for pytest. They can change what it collects. */
  args?: readonly string[];
  /** Treat exactly these files as the change. */
  changed?: readonly ProjectPath[];
  /** Files that changed though git may not show it, such as ignored ones. */
  alsoChanged?: readonly ProjectPath[];
  /** Only these files count as the suite. */
  within?: (path: ProjectPath) => boolean;
};

/** Says which tests the change can affect, and why. Never starts Python. */
export async function decide(project: Project, options: SelectionOptions = {}): Promise<Decision> {
  if (options.all) return decideAll("request", ["all tests were asked for"]);
  const suite = () => suiteFiles(project, options.args).map((path) => ({ path, tests: [] }));
  const decision = addAlwaysRun(
    decideStatically(project, options),
    project.settings.alwaysRun,
    suite,
  );
  return options.within ? keepWithin(decision, options.within) : decision;
}

function decideStatically(project: Project, options: SelectionOptions): Decision {
  const { changed, alsoChanged = [], args } = options;
  if (changed)
    return selectStatically(
      project,
      { changes: declaredChanges(project, changed), base: "HEAD" },
      args,
    );

  const base = findBase(project.root, options.base);
  if (!base)
    return decideAll("static graph", ["there is no map, and no default branch to compare with"]);
  const changes = [...declaredChanges(project, alsoChanged), ...changesSince(project, base)];
  const distinct = [...new Map(changes.map((change) => [change.path, change])).values()];
  return selectStatically(project, { changes: distinct, base }, args);
}

import type { Project } from "../config/project.ts";
import type { Decision } from "../domain/selection.ts";
import { findBase } from "../select/base.ts";
import { changesSince, declaredChanges } from "../select/changes.ts";
import { decideAll } from "../select/decisions.ts";
import { selectStatically } from "../select/static/select.ts";
import type { SelectionOptions } from "./selection-plan.ts";

/** The decision where no map can help. `given` is the commit that the user's base stands for. */
export function decideStatically(
  project: Project,
  options: SelectionOptions,
  given?: string,
): Decision {
  const { changed, alsoChanged = [], args } = options;
  if (changed)
    return selectStatically(
      project,
      { changes: declaredChanges(project, changed), base: "HEAD" },
      args,
    );

  const base = given ?? findBase(project.root);
  if (!base)
    return decideAll("static graph", ["there is no map, and no default branch to compare with"]);
  const changes = [...declaredChanges(project, alsoChanged), ...changesSince(project, base)];
  const distinct = [...new Map(changes.map((change) => [change.path, change])).values()];
  return selectStatically(project, { changes: distinct, base }, args);
}

import type { Project } from "../config/project.ts";
import type { Decision } from "../domain/selection.ts";
import { planSelection, type SelectionOptions } from "./selection-plan.ts";

/** Says which tests the change can affect, and why. Never starts pytest. */
export async function decide(project: Project, options: SelectionOptions = {}): Promise<Decision> {
  return (await planSelection(project, options)).decision;
}

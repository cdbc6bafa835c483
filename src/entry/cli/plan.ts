import { baseTree } from "../../commands/audit-scope.ts";
import { type PlanOptions, planAudit } from "../../commands/plan.ts";
import { planText } from "../../report/plan-text.ts";
import { workingTree } from "../../system/trees.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson, tell } from "./context.ts";

type Flags = Omit<PlanOptions, "tree" | "base"> & { base?: string; json?: boolean };

export async function run({ project }: CliContext, flags: Flags): Promise<ExitCode> {
  const base = flags.base === undefined ? undefined : baseTree(project, flags.base);
  const plan = await planAudit(project, { ...flags, tree: workingTree(project.root), base });
  plan.warnings.forEach(tell);
  if (flags.json) printJson(plan);
  else print(planText(plan));
  return EXIT.fine;
}

import { baseTree } from "../../commands/audit-scope.ts";
import { summariseAudit } from "../../commands/report.ts";
import { runAudit } from "../../commands/run-audit.ts";
import { workingTree } from "../../system/trees.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson } from "./context.ts";
import { createLiveView } from "./live-view.ts";

type Flags = {
  base?: string;
  only?: string;
  limit?: number;
  fresh?: boolean;
  replan?: boolean;
  /** False with `--no-model`. */
  model?: string | boolean;
  json?: boolean;
};

export async function run({ project, signal }: CliContext, flags: Flags): Promise<ExitCode> {
  const { only, limit, fresh, replan } = flags;
  const tree = workingTree(project.root);
  const base = flags.base === undefined ? undefined : baseTree(project, flags.base);
  const { onEvent, close } = createLiveView();
  const { report, refusals } = await runAudit(project, {
    ...{ tree, base, only, limit, fresh, replan, signal, onEvent },
    measurements: "measure",
    useModel: flags.model !== false,
  }).finally(close);

  if (flags.json) printJson(report);
  else print(summariseAudit(project, report, refusals));
  const isComplete = !report.problems?.length && report.files.every((file) => !file.unaudited);
  return isComplete ? EXIT.fine : EXIT.incomplete;
}

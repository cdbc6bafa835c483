import { auditSuite } from "../../commands/audit.ts";
import { baseTree } from "../../commands/audit-scope.ts";
import { saveAudit } from "../../commands/audit-store.ts";
import { summariseAudit } from "../../commands/report.ts";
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
  const report = await auditSuite(project, {
    ...{ tree, base, only, limit, fresh, replan, signal, onEvent },
    measurements: "measure",
    useModel: flags.model !== false,
  }).finally(close);
  const refusals = await saveAudit(project, report, tree);

  if (flags.json) printJson(report);
  else print(summariseAudit(project, report, refusals));
  const isComplete = !report.problems?.length && report.files.every((file) => !file.unaudited);
  return isComplete ? EXIT.fine : EXIT.incomplete;
}

import { auditStatus, watchAudit } from "../../commands/status.ts";
import { sumUsage } from "../../domain/usage.ts";
import { progressTable } from "../../report/progress-text.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson } from "./context.ts";
import { createLiveView } from "./live-view.ts";

const UNBOUNDED = { columns: Number.POSITIVE_INFINITY, rows: Number.POSITIVE_INFINITY };

export async function run(
  { project, signal }: CliContext,
  flags: { watch?: boolean; json?: boolean },
): Promise<ExitCode> {
  if (flags.watch && auditStatus(project)?.state === "running") {
    const view = createLiveView();
    await watchAudit(project, (progress) => view.onEvent({ kind: "progress", progress }), signal);
  }

  const progress = auditStatus(project);
  if (flags.json) {
    const usage = sumUsage(progress?.groups.map((group) => group.usage) ?? []);
    printJson({ ...(progress ?? { state: "none", groups: [] }), usage });
  } else if (progress) {
    const advice = progress.state === "unfinished" ? ["Run `tests-diet audit` to go on."] : [];
    print([...progressTable(progress, UNBOUNDED), ...advice].join("\n"));
  } else print("No agents have audited this project yet. Run `tests-diet audit`.");
  return EXIT.fine;
}

import { summariseAudit } from "../../commands/report.ts";
import { writeReportsAgain } from "../../commands/report-again.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson } from "./context.ts";

export async function run({ project }: CliContext, flags: { json?: boolean }): Promise<ExitCode> {
  const { report, refusals } = await writeReportsAgain(project);
  if (flags.json) printJson(report);
  else print(summariseAudit(project, report, refusals));
  return EXIT.fine;
}

import { rebaseAudit } from "../../commands/rebase.ts";
import { counted } from "../../domain/figures.ts";
import { printable } from "../../report/terminal.ts";
import { workingTree } from "../../system/trees.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson } from "./context.ts";

export async function run({ project }: CliContext, flags: { json?: boolean }): Promise<ExitCode> {
  const { findings, moved, stale, gone } = await rebaseAudit(project, workingTree(project.root));
  const needAudit = stale.map(({ finding, reason }) => ({ test: finding.test, reason }));
  if (flags.json) {
    printJson({ kept: findings.length, moved, needAudit, gone: gone.map(({ test }) => test) });
    return EXIT.fine;
  }
  print(
    `Kept ${counted(findings.length, "finding")} (${moved} moved); dropped ${gone.length} whose tests are gone.`,
  );
  if (needAudit.length > 0)
    print(`Run \`tests-diet audit\` again for ${counted(needAudit.length, "test")}:`);
  for (const { test, reason } of needAudit) print(printable(`  ${test}: ${reason}`));
  return EXIT.fine;
}

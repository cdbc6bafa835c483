import { applyFindings } from "../../commands/apply.ts";
import { asAudited, loadAudit } from "../../commands/audit-store.ts";
import type { ApplyResult, Refusal } from "../../domain/edit-plan.ts";
import { counted } from "../../domain/figures.ts";
import { type Choice, chooseFindings } from "../../edit/choose.ts";
import { appliedLines, refusedLines } from "../../report/apply-text.ts";
import { printable } from "../../report/terminal.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson, tell } from "./context.ts";

export type ApplyFlags = Omit<Choice, "ids"> & {
  dryRun?: boolean;
  force?: boolean;
  json?: boolean;
};

export async function run(
  { project, signal }: CliContext,
  flags: ApplyFlags,
  ids: string[],
): Promise<ExitCode> {
  const { dryRun = false, force } = flags;
  const audit = loadAudit(project);
  const chosen = chooseFindings(audit.findings, { ...flags, ids });
  const options = { dryRun, force, audit, signal };
  const result = await applyFindings(asAudited(project, audit), chosen, options);
  if (flags.json) {
    printJson(asJson(result, dryRun));
    return EXIT.fine;
  }

  // A dry run's standard output is a patch, and nothing else.
  if (dryRun) for (const { diff, encoding } of result.edits) process.stdout.write(diff, encoding);
  for (const line of refusedLines(result)) tell(printable(line));
  for (const line of appliedLines(result, dryRun)) (dryRun ? tell : print)(printable(line));
  const left = chooseFindings(audit.findings, { ...flags, all: true }).length - chosen.length;
  if (left > 0 && ids.length === 0)
    tell(`Left for you to decide: ${counted(left, "finding")}. Apply by id, or with --all.`);
  const filtered =
    ids.length > 0 ? chooseFindings(audit.findings, { ids }).length - chosen.length : 0;
  if (filtered > 0)
    tell(
      `Left out ${counted(filtered, "finding")} that you named: this command or its flags exclude them.`,
    );
  return EXIT.fine;
}

function asJson({ applied, edits, skipped, rolledBack, notes }: ApplyResult, dryRun: boolean) {
  const explained = ({ finding: { id, test }, reason }: Refusal) => ({ id, test, reason });
  return {
    version: 1,
    dryRun,
    applied: applied.map(({ id, test, action }) => ({ id, test, action })),
    skipped: skipped.map(explained),
    rolledBack: rolledBack.map(explained),
    files: edits.map(({ path, removesFile, diff }) => ({ path, removed: removesFile, diff })),
    notes,
  };
}

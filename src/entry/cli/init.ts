import { type InitOptions, initProject } from "../../commands/init.ts";
import { PLACEHOLDER } from "../../commands/installed-from.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson, tell } from "./context.ts";

export async function run(
  { project }: CliContext,
  flags: InitOptions & { json?: boolean },
): Promise<ExitCode> {
  const result = initProject(project, flags);
  if (flags.json) printJson(result);
  else {
    for (const path of result.written) print(`Wrote ${path}`);
    for (const path of result.existing) print(`Left ${path} as it is`);
    print(`The workflows install with ${result.installer} and use ${result.action}.`);
    print("For a model's verdicts, add its key as the repository secret TESTS_DIET_API_KEY.");
  }
  if (result.written.length === 0) tell("To replace the workflows, add --force.");
  else if (result.action === PLACEHOLDER) {
    tell(
      `The workflows will not run yet: this copy does not know which GitHub repository it came from. Name it with \`tests-diet init --force --action ${PLACEHOLDER}\`, putting in the real OWNER.`,
    );
  }
  return EXIT.fine;
}

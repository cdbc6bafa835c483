import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ScopedSuite } from "../../commands/scoped-suite.ts";
import { SettingsError } from "../../config/settings-error.ts";
import { UserError } from "../../domain/errors.ts";
import { watchEdits } from "./edit-hooks.ts";
import { registerPruneCommand } from "./prune-command.ts";
import { registerRunTests } from "./run-tests-tool.ts";
import { watchShell } from "./shell-hooks.ts";
import { show } from "./show.ts";
import { findSuite } from "./suite.ts";

const POLICY = `## Running tests
- Check your changes with the run_tests tool. It runs only the pytest tests that they can affect.
- Do not run the whole suite unless the user asks for it; then pass all: true.
- To follow up one failure, give run_tests its node id in tests.
- Write a test only for behaviour that is worth guarding and that no test checks yet.`;

/** Everything imported here loads at pi's start, so each part imports its work when first used. */
export function main(pi: ExtensionAPI): void {
  let active = false;
  pi.on("session_start", async (_event, context) => {
    const suite = !active && (await suiteAtStart(context));
    if (!suite || suite.files.length === 0) return;
    active = true;
    registerRunTests(pi);
    registerPruneCommand(pi);
    watchShell(pi, suite.project.settings.runner);
    watchEdits(pi);
    pi.on("before_agent_start", ({ systemPrompt }) => ({
      systemPrompt: `${systemPrompt}\n\n${POLICY}`,
    }));
  });
}

async function suiteAtStart(context: ExtensionContext): Promise<ScopedSuite | undefined> {
  try {
    return await findSuite(context.cwd);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Any other refusal means that this is no repository, which is not worth a word.
    if (error instanceof SettingsError)
      show(context, `tests-diet is off until /reload. ${error.message}`, "warning");
    return undefined;
  }
}

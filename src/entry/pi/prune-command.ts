import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { show } from "./show.ts";
import { needSuite, projectPath } from "./suite.ts";

export function registerPruneCommand(pi: ExtensionAPI): void {
  pi.registerCommand("prune-tests", {
    description: "Report stale, always-skipped, duplicate and mergeable tests; edits nothing",
    async handler(folder, context) {
      const suite = await needSuite(context.cwd);
      const only = folder.trim() && projectPath(suite, context.cwd, folder.trim());
      const { reportPrunable } = await import("../../commands/prune.ts");
      const report = await reportPrunable(suite, only);
      // As a message it stays on screen, and the agent can act on it when asked. It starts no turn.
      pi.sendMessage({ customType: "prune-tests", content: report, display: true });
      if (!context.hasUI) show(context, report, "info");
    },
  });
}

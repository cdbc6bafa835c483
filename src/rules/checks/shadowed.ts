import { liveBindings } from "../../languages/python/codebase/scope.ts";
import { lineAt } from "../../languages/python/codebase/test-cases.ts";
import { repairRule } from "../rule.ts";

/** A test, or its class, is defined again under the same name, so the first never runs. */
export const shadowed = repairRule("shadowed", ({ sites, definition, module }) => {
  if (sites.length > 0) return undefined;
  for (let hidden = definition; ; hidden = hidden.scope.owner) {
    const [live] = liveBindings(hidden.scope, hidden.name);
    if (live && live !== hidden) {
      return `Never runs: \`${hidden.name}\` is defined again at line ${lineAt(module, live.node.start)}. Rename one of them.`;
    }
    if (!hidden.scope.owner) return undefined;
  }
});

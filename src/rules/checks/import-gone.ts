import { missingFromProject, unknownModule } from "../facts/gone.ts";
import { marksNamed } from "../facts/marks.ts";
import { repairRule } from "../rule.ts";

/** The test needs a module or a name that the project no longer has. */
export const importGone = repairRule("import-gone", (test, audit) => {
  const outcome = audit.measured(test)?.outcome;
  const isExcused = marksNamed(test, "xfail").length > 0;
  // A test that passes has found what it needs, or expects not to.
  if (outcome === "passed" && !isExcused) return undefined;
  const missing = missingFromProject(test, outcome === "skipped");
  if (missing)
    return `Needs \`${missing.name}\` from ${missing.from.path}, which no longer has it.`;
  const module = (outcome === "failed" || isExcused) && unknownModule(test);
  return module
    ? `Imports \`${module}\`, which is neither in the project nor among its dependencies.`
    : undefined;
});

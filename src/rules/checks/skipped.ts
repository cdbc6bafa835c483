import { missingFromProject, missingMethod, undefinedName, unknownModule } from "../facts/gone.ts";
import { permanentSkip, reasonOf } from "../facts/skips.ts";
import { overrides } from "../protections.ts";
import type { Rule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

/** A test may be written before its code, or be run by hand against code that is installed elsewhere. */
const SAYS_TO_COME =
  /\b(yet|todo|wip|tdd|planned|pending|until|upcoming|future|soon|later|next|waiting|will|once|when|lands?|needs?|requires?|manual(ly)?|(not |un)implemented|in progress)\b/i;
const SAYS_REMOVED = /\b(removed|deleted|gone|dropped|retired|obsolete|no longer|replaced)\b/i;

/** A test that is skipped on every machine: deleted if its code is gone, else flagged. */
export const skipped: Rule = function* (audit) {
  for (const test of audit.open()) {
    const skip = permanentSkip(test);
    // An override that skips is how a subclass opts out of an inherited test.
    if (!skip || overrides(test.definition)) continue;
    const why = reasonOf(skip) ?? "";
    const loss =
      SAYS_TO_COME.test(why) && !SAYS_REMOVED.test(why) ? undefined : whatIsGone(test, why);
    if (loss && audit.mayDelete(test)) {
      yield {
        action: "delete",
        test,
        category: "code-gone",
        reason: `Is always skipped, and ${loss}.`,
      };
    } else {
      const reason = `Is skipped on every machine${why && ` ("${why}")`}. Repair it, make the skip conditional, or delete it.`;
      yield { action: "rewrite", test, category: "always-skipped", reason };
    }
  }
};

function whatIsGone(test: PythonTest, why: string): string | undefined {
  const missing = missingFromProject(test) ?? missingMethod(test);
  if (missing) return `${missing.from.path} no longer has \`${missing.name}\``;
  const name = undefinedName(test);
  if (name) return `nothing defines \`${name}\`, which it calls`;
  const module = SAYS_REMOVED.test(why) && unknownModule(test);
  return module ? `the module \`${module}\` is gone` : undefined;
}

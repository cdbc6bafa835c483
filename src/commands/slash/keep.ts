import { codeSpan } from "../../domain/markdown.ts";
import { standingProposals, testsOf } from "../../github/memory.ts";
import { paragraphs } from "../../github/proposal-text.ts";
import type { Command } from "./index.ts";
import { bulleted, namedProposals } from "./named.ts";

export const command: Command = {
  usage: {
    "keep ID...": "Keep these proposals' tests, and say no more of them. A reply needs no id.",
  },
  writersOnly: true,
  async run(context) {
    if (context.operands.length === 0 && context.comment.threadRoot === undefined) {
      return { text: "Say which proposal to drop, as in `/tests-diet keep ID`." };
    }
    const { named, refusals } = namedProposals(context, standingProposals(context.conversation));
    const kept = [...new Set(named.flatMap(({ scope, proposal }) => testsOf(scope, proposal)))];
    const text = paragraphs(
      bulleted("Kept, and not to be proposed here again:", kept.map(codeSpan)),
      bulleted("Not kept:", refusals),
    );
    return { text, kept };
  },
};

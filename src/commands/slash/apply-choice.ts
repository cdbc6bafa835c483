import { carriesEdit } from "../../domain/edit-units.ts";
import { counted } from "../../domain/figures.ts";
import { codeSpan } from "../../domain/markdown.ts";
import { idOf, isKept, keptTests, type Standing, standingProposals } from "../../github/memory.ts";
import { titleOf } from "../../github/proposal-text.ts";
import type { CommandContext } from "./index.ts";
import { namedProposals } from "./named.ts";

/** The proposals that an `apply` command means and may have, and why it may not have the others. */
export async function choose(context: CommandContext) {
  const { session, conversation, comment, operands } = context;
  const standing = standingProposals(conversation).filter(
    ({ post }) => post.marker.kind !== "pruning",
  );
  const hasEdit = ({ proposal }: Standing) => proposal.findings.every(carriesEdit);
  const takesAll = operands.join() === "all";
  const isPlain = operands.length === 0 && comment.threadRoot === undefined;
  const { named, refusals } =
    takesAll || isPlain
      ? {
          named: standing.filter((one) => hasEdit(one) && (takesAll || one.proposal.plain)),
          refusals: [],
        }
      : namedProposals(context, standing);

  const kept = await keptTests(session.github, conversation);
  const objectionTo = (one: Standing) => {
    const { post, scope, proposal } = one;
    if (post.editedBy) return `${codeSpan(post.editedBy)} edited the comment that proposes it.`;
    if (proposal.since > comment.at)
      return "it was proposed after your command. Read it, then ask again.";
    if (isKept(kept, scope, proposal)) return "someone chose to keep the test.";
    return hasEdit(one) ? undefined : "it is advice, with no edit.";
  };
  const chosen = named.filter((one) => objectionTo(one) === undefined);
  const taken = new Set(chosen.map(({ proposal }) => idOf(proposal)));
  const objections = named
    .filter(({ proposal }) => !taken.has(idOf(proposal)))
    .map((one) => `${titleOf(one.proposal)}: ${objectionTo(one)}`);

  const left = isPlain ? standing.filter((one) => hasEdit(one) && !one.proposal.plain).length : 0;
  const hint =
    standing.length === 0
      ? "There are no open proposals."
      : left > 0 &&
        `That leaves ${counted(left, "proposal")} for \`/tests-diet apply all\` or an id.`;
  return { chosen, refusals: [...refusals, ...objections], hint };
}

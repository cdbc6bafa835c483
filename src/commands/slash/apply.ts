import { counted } from "../../domain/figures.ts";
import { fence } from "../../domain/markdown.ts";
import { createOnce } from "../../github/client.ts";
import { branchTip, commitOnBranch, type FileChange } from "../../github/commits.ts";
import { readConversation } from "../../github/conversation.ts";
import { isFailure } from "../../github/failures.ts";
import { BODY_LIMIT, type Proposal } from "../../github/markers.ts";
import { commitText, paragraphs, titleOf } from "../../github/proposal-text.ts";
import { commitDetails } from "../session.ts";
import { choose } from "./apply-choice.ts";
import { prepareEdits } from "./apply-edits.ts";
import type { Answer, Command, CommandContext } from "./index.ts";
import { bulleted } from "./named.ts";

const ATTEMPTS = 3;
const APPROVAL_NOTE =
  "If the workflow's own token made this commit, its checks wait for a writer to approve them.";

export const command: Command = {
  usage: {
    apply: "Commit the proposals that are proven or measured. As a reply, only that thread's.",
    "apply all": "Commit every proposal that has an edit.",
    "apply ID...": "Commit these proposals, whatever their grade.",
  },
  writersOnly: true,
  async run(context) {
    let { conversation } = context;
    for (let attempt = 1; ; attempt++) {
      try {
        return await applyOnHead({ ...context, conversation });
      } catch (error) {
        if (!isFailure(error, "moved") || attempt === ATTEMPTS) throw error;
        // Someone pushed meanwhile, so every check is made again on the new head.
        conversation = await readConversation(context.session.github, conversation.pull.number);
      }
    }
  },
};

async function applyOnHead(context: CommandContext): Promise<Answer> {
  const { pull } = context.conversation;
  if (!pull.open) return { text: "This pull request is closed, so nothing was applied." };

  const choice = await choose(context);
  const { made, changes, patch, refusals } = await prepareEdits(context, choice.chosen);
  const refused = bulleted("Not applied:", [...choice.refusals, ...refusals]);
  if (made.length === 0) return { text: paragraphs("Nothing was applied.", refused, choice.hint) };

  const offerPatch = (reason: string) => ({ text: paragraphs(reason, patchText(patch), refused) });
  if (pull.fromFork)
    return offerPatch("The branch is in a fork, so tests-diet cannot commit to it.");
  try {
    const commit = await commitOnce(context, made, changes);
    const titles = made.map((proposal) => titleOf(proposal));
    const done = bulleted(`Applied ${counted(made.length, "proposal")} in ${commit}:`, titles);
    const text = paragraphs(done, refused, choice.hint, APPROVAL_NOTE);
    const proposals = choice.chosen.flatMap(({ scope, proposal }) =>
      made.includes(proposal) ? [{ scope, proposal }] : [],
    );
    return { text, applied: { commit, proposals } };
  } catch (error) {
    if (isFailure(error, "protected")) return offerPatch("The branch is protected.");
    if (isFailure(error, "forbidden")) return offerPatch(error.message);
    throw error;
  }
}

function commitOnce(
  { session, conversation: { pull }, comment }: CommandContext,
  made: readonly Proposal[],
  changes: readonly FileChange[],
): Promise<string> {
  const footer = `Applied at the request of ${comment.login}, in ${session.runUrl}.`;
  const parentTree = commitDetails(session, pull.head).tree;
  const commit = { ...commitText(made, footer), parent: pull.head, parentTree, changes };
  return createOnce(
    () => commitOnBranch(session.github, pull.branch, commit),
    async () => {
      const tip = await branchTip(session.github, pull.branch);
      return tip && commitDetails(session, tip).message.includes(footer) ? tip : undefined;
    },
  );
}

function patchText(patch: string): string {
  return patch.length > BODY_LIMIT / 2
    ? "The patch is too long to show. Name fewer proposals, or run `tests-diet audit` and `tests-diet apply` on the branch."
    : `Save this patch and run \`git apply\` on it:\n\n${fence(patch, "diff")}`;
}

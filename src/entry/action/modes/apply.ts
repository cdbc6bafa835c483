import { setOutput } from "@actions/core";
import { carryOut, sendAnswer, tidyAfter } from "../../../commands/answer.ts";
import { parseCommand } from "../../../github/command-parser.ts";
import { attempt, explain, fail, say, summarize } from "../log.ts";
import { openSession } from "../session.ts";
import type { Step } from "../step.ts";

export async function run(step: Step): Promise<void> {
  const { action, comment, issue, pull_request: pull } = step.event.payload;
  const number = pull?.number ?? (issue?.pull_request && issue.number);
  // An edited comment could turn into a command long after its author last read the proposals.
  const isNew = action === "created" && comment?.user.type !== "Bot";
  const command = comment && number && isNew && parseCommand(comment.body);
  if (!command) return say("This event holds no new command on a pull request.");

  const session = openSession(step);
  const asker = {
    pull: number,
    id: comment.id,
    threadRoot: pull && (comment.in_reply_to_id ?? comment.id),
    login: comment.user.login,
    at: Date.parse(comment.created_at) / 1000,
  };
  const answer = await carryOut(session, asker, command);
  if (answer.applied) setOutput("commit", answer.applied.commit);
  if (answer.error) fail(explain(answer.error));
  await summarize(answer.text);
  await attempt("answer the command", () => sendAnswer(session, asker, answer));
  await attempt("update its comments", () => tidyAfter(session, number, answer));
}

import { messageOf } from "../domain/errors.ts";
import { codeSpan, escapeMarkdown } from "../domain/markdown.ts";
import { canWrite } from "../github/access.ts";
import type { SlashCommand } from "../github/command-parser.ts";
import { readConversation } from "../github/conversation.ts";
import { fitBody, type Scope, withMarker } from "../github/markers.ts";
import {
  idOf,
  isKept,
  keptTests,
  knownProposals,
  standingProposals,
  trustedProposals,
} from "../github/memory.ts";
import { paragraphs } from "../github/proposal-text.ts";
import { boardOf } from "../github/review-plan.ts";
import { react, reply } from "../github/review-post.ts";
import { offersOf } from "./offers.ts";
import { fetchPull, openRemoteProject, type Session } from "./session.ts";
import { showReview } from "./show-review.ts";
import { command as help } from "./slash/help.ts";
import { type Answer, COMMANDS, type CommandComment } from "./slash/index.ts";
import { linksFor, snapshotAt } from "./snapshot.ts";

/** Carries out a command. `error` is what stopped it; the answer then tells of that. */
export async function carryOut(
  session: Session,
  comment: CommandComment,
  { name, operands }: SlashCommand,
): Promise<Answer & { error?: unknown }> {
  try {
    await react(session.github, comment);
    const known = (await COMMANDS.get(name)?.())?.command;
    if (known?.writersOnly && !(await canWrite(session.github, comment.login))) {
      return { text: `\`/tests-diet ${name}\` needs write access to this repository.` };
    }
    const conversation = await readConversation(session.github, comment.pull);
    const answer = await (known ?? help).run({ session, conversation, comment, operands });
    const unknown = !known && `${codeSpan(name.slice(0, 40))} is not a command. These are:`;
    return { ...answer, text: paragraphs(unknown, answer.text) };
  } catch (error) {
    return { text: `That did not work. ${escapeMarkdown(messageOf(error))}`, error };
  }
}

export async function sendAnswer(session: Session, comment: CommandComment, answer: Answer) {
  const { kept = [], applied, text } = answer;
  const marker = {
    kind: "reply" as const,
    to: comment.id,
    kept,
    applied: applied?.proposals ?? [],
  };
  const lines = text.split("\n");
  const body = fitBody(lines.length, (shown) => {
    const cut = shown < lines.length && "The rest is in the run's summary.";
    const link = `<sub>[Run](${session.runUrl})</sub>`;
    return withMarker(marker, paragraphs(lines.slice(0, shown).join("\n"), cut, link));
  });
  await reply(session.github, comment, body);
}

/** Closes what a command settled. The next review would, but its run may be waiting for approval. */
export async function tidyAfter(session: Session, pull: number, answer: Answer): Promise<void> {
  if (!answer.applied && !answer.kept?.length) return;
  const { commit = "", proposals: made = [] } = answer.applied ?? {};
  const applied = new Map(made.map(({ proposal }) => [idOf(proposal), commit]));
  const conversation = await readConversation(session.github, pull);
  const kept = await keptTests(session.github, conversation);
  const { baseTip } = await fetchPull(session, conversation.pull);

  const scopes = new Map<string, Scope>(
    standingProposals(conversation).map(({ scope }) => [JSON.stringify(scope), scope]),
  );
  for (const scope of scopes.values()) {
    const proposals = trustedProposals(conversation, scope).filter(
      (proposal) => !applied.has(idOf(proposal)) && !isKept(kept, scope, proposal),
    );
    const project = await openRemoteProject(session, { ...scope, trusted: baseTip });
    const known = knownProposals(conversation, scope.prefix);
    const snapshot = snapshotAt(project, conversation.pull.head, known);
    const { summary } = boardOf(conversation, scope);
    await showReview(session, conversation, {
      scope,
      snapshot,
      offers: await offersOf(snapshot, proposals),
      linkTo: await linksFor(session.repositoryUrl, snapshot, proposals),
      note: summary && !summary.editedBy ? summary.marker.note : "",
      kept,
      applied,
      maxThreads: 0,
    });
  }
}

import type { TestId } from "../domain/ids.ts";
import { independentSuggestions } from "../edit/suggestions.ts";
import type { GitHub } from "../github/client.ts";
import { type Conversation, readConversation } from "../github/conversation.ts";
import { readHunks } from "../github/hunks.ts";
import type { Scope } from "../github/markers.ts";
import { findingsOf } from "../github/memory.ts";
import type { LinkTo, Offer } from "../github/proposal-text.ts";
import {
  anchorOf,
  type Block,
  boardOf,
  isContested,
  placeOffers,
  planRewrite,
  planSummary,
  planThread,
  planUpdates,
} from "../github/review-plan.ts";
import { postReview, postSummary, updateThreads } from "../github/review-post.ts";
import type { Session } from "./session.ts";
import { locateTests, type Snapshot } from "./snapshot.ts";

type ReviewState = {
  scope: Scope;
  snapshot: Snapshot;
  /** Everything that stands now, best first. What the comments show beyond it is closed. */
  offers: readonly Offer[];
  linkTo: LinkTo;
  note: string;
  kept: ReadonlySet<TestId>;
  applied: ReadonlyMap<string, string>;
  maxThreads: number;
};

/** Brings one scope's threads and summary comment in line with `state`. */
export async function showReview(
  { github }: Session,
  conversation: Conversation,
  state: ReviewState,
): Promise<void> {
  const { scope, offers, linkTo } = state;
  const { pull } = conversation;
  const board = boardOf(conversation, scope);
  const { threaded, fresh, room } = placeOffers(offers, board, state.maxThreads);

  const pathOf = ({ proposal }: Offer) => scope.prefix + proposal.findings[0].path;
  const hunksByPath = await readHunks(github, pull.number, new Set(fresh.map(pathOf)));
  const anchored = fresh
    .flatMap((offer) => {
      const hunks = hunksByPath.get(pathOf(offer)) ?? [];
      const anchor = anchorOf(offer, hunks);
      return anchor ? [{ offer, anchor, hunks }] : [];
    })
    .slice(0, room);
  const uncontested = [...threaded, ...anchored].filter(
    ({ offer }) => !isContested(conversation, scope, offer),
  );
  const blocks = await blocksFor(state.snapshot, uncontested);

  const { project, tree } = state.snapshot;
  const discussed = findingsOf(board.threads.map(({ marker }) => marker.proposal));
  const covered = board.summary?.marker.promises?.map(({ covers }) => covers) ?? [];
  const tests = await locateTests(project, tree, [
    ...discussed.map(({ test }) => test),
    ...covered,
  ]);
  const exists = (test: TestId) => tests.has(test);

  // Old blocks go before new ones come, so that the posted ones are independent at every moment.
  await updateThreads(github, planUpdates(board, { ...state, threaded, blocks, exists }));
  const planned = anchored.map((one) =>
    planThread(one, { scope, linkTo, block: blocks.get(one.offer) }),
  );
  const posted = await postReview(github, pull, board, planned);

  const shown = new Set([...threaded, ...posted].map(({ offer }) => offer));
  const inline = offers.filter((offer) => shown.has(offer));
  const listed = offers.filter((offer) => !shown.has(offer));
  const summary = planSummary(board, { ...state, inline, listed, exists });
  if (summary) await postSummary(github, pull, board, summary);
  if (blocks.size > 0) await withdrawContestedBlocks(github, pull.number, state);
}

/** Another scope's job may have posted meanwhile. Of two at once, at least the later sees the other. */
async function withdrawContestedBlocks(github: GitHub, pull: number, state: ReviewState) {
  const { scope, offers, linkTo } = state;
  const conversation = await readConversation(github, pull);
  const contested = offers.filter((offer) => isContested(conversation, scope, offer));
  const { threaded } = placeOffers(contested, boardOf(conversation, scope), 0);
  await updateThreads(
    github,
    threaded.flatMap((one) => planRewrite(one, linkTo)),
  );
}

async function blocksFor({ plan, tree }: Snapshot, inline: readonly { offer: Offer }[]) {
  const offers = inline.map(({ offer }) => offer).filter(({ diff }) => diff !== undefined);
  const units = offers.map(({ proposal }) => proposal.findings);
  const suggestions = await independentSuggestions(units, plan, tree);
  const blocks = new Map<Offer, Block>();
  for (const offer of offers) {
    const { findings } = offer.proposal;
    const suggestion = suggestions.get(findings);
    if (suggestion?.path !== findings[0].path) continue;
    const { startLine: first, endLine: last, lines } = suggestion;
    blocks.set(offer, { range: { first, last }, lines });
  }
  return blocks;
}

import { counted } from "../domain/figures.ts";
import { createOnce, type GitHub } from "./client.ts";
import { ofKind, type Pull, readConversation } from "./conversation.ts";
import { isFailure, unless } from "./failures.ts";
import { idOf } from "./memory.ts";
import { type Board, boardOf, type NewThread, type ThreadUpdate } from "./review-plan.ts";

const RESOLVE_THREAD = `mutation Resolve($threadId: ID!) {
  resolveReviewThread(input: { threadId: $threadId }) { thread { id } }
}`;

/** Posts the threads as one review, and gives those that GitHub took. */
export async function postReview(
  github: GitHub,
  pull: Pull,
  board: Board,
  threads: readonly NewThread[],
): Promise<readonly NewThread[]> {
  const [first] = threads;
  if (!first) return [];
  const target = { ...github.repo, pull_number: pull.number, commit_id: pull.head };
  const once = (create: () => Promise<unknown>, { offer }: NewThread) =>
    createOnce(create, async () =>
      boardOf(await readConversation(github, pull.number), board.scope).threads.find(
        ({ marker }) => idOf(marker.proposal) === idOf(offer.proposal),
      ),
    );

  const body = `tests-diet has ${counted(threads.length, "comment")} on the tests that this pull request touches.`;
  const review = { ...target, event: "COMMENT" as const, body, comments: threads.map(commentOf) };
  const createReview = () => github.rest.pulls.createReview(review);
  if (await unless(once(createReview, first), "invalid")) return threads;

  // One bad anchor fails the whole review, and GitHub does not say which.
  const posted = [];
  for (const thread of threads) {
    const create = () => github.rest.pulls.createReviewComment({ ...target, ...commentOf(thread) });
    if (await unless(once(create, thread), "invalid")) posted.push(thread);
  }
  return posted;
}

export async function updateThreads(github: GitHub, updates: readonly ThreadUpdate[]) {
  let mayResolve = true;
  for (const { thread, body, closes } of updates) {
    const comment = { ...github.repo, comment_id: thread.id };
    const isDue = closes && !thread.resolved;
    // An open thread can block the merge. If it records nobody's words or choice, it can go.
    const mayDelete = isDue && !thread.hasReplies && thread.thumbsDownBy.length === 0;
    if (mayResolve || !mayDelete) {
      // The edit comes first: a resolved thread that still reads as open would count as dismissed.
      await unless(github.rest.pulls.updateReviewComment({ ...comment, body }), "missing");
    }
    if (isDue) mayResolve &&= await resolveThread(github, thread.threadId);
    if (mayDelete && !mayResolve) {
      await unless(github.rest.pulls.deleteReviewComment(comment), "missing");
    }
  }
}

export async function postSummary(github: GitHub, pull: Pull, board: Board, body: string) {
  if (board.summary) {
    await github.rest.issues.updateComment({ ...github.repo, comment_id: board.summary.id, body });
    return;
  }
  await createOnce<unknown>(
    () => github.rest.issues.createComment({ ...github.repo, issue_number: pull.number, body }),
    async () => boardOf(await readConversation(github, pull.number), board.scope).summary,
  );
}

/** The comment that holds a command. `threadRoot` is the first comment of its review thread. */
export type Asker = { pull: number; id: number; threadRoot?: number };

export async function react(github: GitHub, { id, threadRoot }: Asker): Promise<void> {
  const { createForIssueComment, createForPullRequestReviewComment } = github.rest.reactions;
  const create = threadRoot ? createForPullRequestReviewComment : createForIssueComment;
  const request = create({ ...github.repo, comment_id: id, content: "eyes" });
  await unless<unknown>(request, "forbidden", "missing", "unavailable");
}

export async function reply(github: GitHub, { pull, id, threadRoot }: Asker, body: string) {
  const { pulls, issues } = github.rest;
  const common = { ...github.repo, body };
  await createOnce<unknown>(
    () =>
      threadRoot
        ? pulls.createReplyForReviewComment({
            ...common,
            pull_number: pull,
            comment_id: threadRoot,
          })
        : issues.createComment({ ...common, issue_number: pull }),
    async () =>
      ofKind("reply", (await readConversation(github, pull)).comments).find(
        ({ marker }) => marker.to === id,
      ),
  );
}

/** Resolving needs `contents: write`, which a review job is better off without. */
async function resolveThread(github: GitHub, threadId: string): Promise<boolean> {
  try {
    await github.graphql("contents: write", RESOLVE_THREAD, { threadId });
    return true;
  } catch (error) {
    if (isFailure(error, "forbidden", "missing")) return error.kind === "missing";
    throw error;
  }
}

function commentOf({ path, range: { first, last }, body }: NewThread) {
  const start = first < last ? { start_line: first, start_side: "RIGHT" as const } : {};
  return { path, body, line: last, side: "RIGHT" as const, ...start };
}

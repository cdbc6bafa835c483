import { type CoverPromise, promisesOf } from "../domain/promises.ts";
import type { GitHub } from "./client.ts";
import {
  AUTHORED,
  type Authored,
  ownPost,
  type Page,
  type Posted,
  readConversation,
} from "./conversation.ts";
import type { Marker, Scope } from "./markers.ts";
import { findingsOf } from "./memory.ts";

/** What the proposals on one pull request promise. Test ids count from the repository's root. */
export type PullPromises = { number: number; merged: boolean; promises: CoverPromise[] };

type Typed = Authored & { author: { __typename: string } | null };
type PullNode = Typed & { number: number; state: string; comments: Page<Typed> };

const TYPED = `${AUTHORED} author { __typename }`;

const MENTIONS = `query Promises($search: String!, $after: String) {
  search(type: ISSUE, query: $search, first: 50, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      ... on PullRequest {
        ${TYPED} number state
        comments(first: 100) { pageInfo { hasNextPage } nodes { ${TYPED} } }
      }
    }
  }
}`;

/**
 * Of the open and the merged pull requests. Every summary and pruning pull request names
 * tests-diet, so a search passes over those on which nothing was proposed. It gives at most 1,000.
 */
export async function readPromises(github: GitHub): Promise<PullPromises[]> {
  const { owner, repo } = github.repo;
  const search = `repo:${owner}/${repo} is:pr in:body,comments sort:updated-desc "tests-diet"`;
  const found: PullPromises[] = [];
  for (let page: Page<PullNode> | undefined; page?.pageInfo.hasNextPage ?? true; ) {
    const variables: object = { search, after: page?.pageInfo.endCursor };
    type Data = { search: Page<PullNode> };
    page = (await github.graphql<Data>("pull-requests: read", MENTIONS, variables)).search;
    for (const pull of page.nodes.filter(({ state }) => state !== "CLOSED")) {
      const { number, state, comments } = pull;
      const rest = comments.pageInfo.hasNextPage
        ? await readConversation(github, number)
        : undefined;
      const posts = [...[pull, ...comments.nodes].flatMap(botPost), ...(rest?.comments ?? [])];
      found.push({ number, merged: state === "MERGED", promises: promisesIn(posts) });
    }
  }
  return found;
}

/** Counted from the repository's root. An edited comment counts, since a promise only keeps tests. */
export function promisesIn(posts: readonly Posted[]): CoverPromise[] {
  return posts.flatMap(({ marker }) => promisesMarked(marker));
}

function promisesMarked(marker: Marker): CoverPromise[] {
  if (marker.kind === "summary" || marker.kind === "pruning")
    return fromRoot(marker.scope, marker.promises ?? promisesOf(findingsOf(marker.proposals)));
  const applied = marker.kind === "reply" ? marker.applied : [];
  return applied.flatMap(({ scope, proposal }) => fromRoot(scope, promisesOf(proposal.findings)));
}

function fromRoot({ prefix }: Scope, promises: readonly CoverPromise[]): CoverPromise[] {
  return promises.map((one) => ({ ...one, keep: prefix + one.keep, covers: prefix + one.covers }));
}

/** One job may have an App's token, and another the workflow's. */
function botPost(node: Typed): Posted[] {
  const isBot = node.author?.__typename === "Bot";
  return ownPost({ ...node, viewerDidAuthor: node.viewerDidAuthor || isBot });
}

import type { GitHub } from "./client.ts";
import type { LineRange } from "./hunks.ts";
import { type Marker, readMarker } from "./markers.ts";

/** Something that this token wrote, with its marker. */
export type Posted<M = Marker> = {
  id: number;
  url: string;
  marker: M;
  /** Someone else edited it last, so its marker may say anything. */
  editedBy?: string;
};

export type Thread<M = Marker> = Posted<M> & {
  threadId: string;
  resolved: boolean;
  hasReplies: boolean;
  hasBlock: boolean;
  /** Where it stands now. Undefined once its lines have changed. */
  range?: LineRange;
  thumbsDownBy: string[];
};

export type Pull = {
  number: number;
  open: boolean;
  head: string;
  branch: string;
  baseBranch: string;
  fromFork: boolean;
};

/** What this token has said on a pull request. `comments` has its description and replies too. */
export type Conversation = { pull: Pull; comments: Posted[]; threads: Thread[] };

type Login = { login: string } | null;
export type Authored = {
  fullDatabaseId: string;
  url: string;
  body: string;
  viewerDidAuthor: boolean;
  author: Login;
  editor: Login;
};
export type Page<T> = { nodes: T[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
type ThreadNode = {
  id: string;
  isResolved: boolean;
  isOutdated: boolean;
  line: number | null;
  startLine: number | null;
  opening: { nodes: (Authored & { reactions: { nodes: { user: Login }[] } })[] };
  latest: { totalCount: number; nodes: Authored[] };
};
type PullNode = Authored & {
  state: string;
  headRefOid: string;
  headRefName: string;
  baseRefName: string;
  isCrossRepository: boolean;
  comments: Page<Authored>;
  reviewThreads: Page<ThreadNode>;
};

export const AUTHORED = "fullDatabaseId url body viewerDidAuthor author { login } editor { login }";

const CONVERSATION = `query Conversation(
  $owner: String!, $repo: String!, $number: Int!, $comments: String, $threads: String
) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      ${AUTHORED} state headRefOid headRefName baseRefName isCrossRepository
      comments(first: 100, after: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { ${AUTHORED} }
      }
      reviewThreads(first: 100, after: $threads) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id isResolved isOutdated line startLine
          latest: comments(last: 20) { totalCount nodes { ${AUTHORED} } }
          opening: comments(first: 1) {
            nodes { ${AUTHORED} reactions(content: THUMBS_DOWN, first: 20) { nodes { user { login } } } }
          }
        }
      }
    }
  }
}`;

export async function readConversation(github: GitHub, number: number): Promise<Conversation> {
  const comments: Posted[] = [];
  const threads: Thread[] = [];
  const cursors: { comments?: string; threads?: string } = {};
  for (;;) {
    const { repository } = await github.graphql<{ repository: { pullRequest: PullNode } }>(
      "pull-requests: write",
      CONVERSATION,
      { ...github.repo, number, ...cursors },
    );
    const node = repository.pullRequest;
    comments.push(...node.comments.nodes.flatMap(ownPost));
    const inThreads = node.reviewThreads.nodes.flatMap(({ latest }) => latest.nodes);
    comments.push(...ofKind("reply", inThreads.flatMap(ownPost)));
    threads.push(...node.reviewThreads.nodes.flatMap(ownThread));
    if (!node.comments.pageInfo.hasNextPage && !node.reviewThreads.pageInfo.hasNextPage) {
      return { pull: pullOf(number, node), comments: [...ownPost(node), ...comments], threads };
    }
    cursors.comments = node.comments.pageInfo.endCursor ?? cursors.comments;
    cursors.threads = node.reviewThreads.pageInfo.endCursor ?? cursors.threads;
  }
}

/** Empty for what others wrote, whatever marker it shows. */
export function ownPost(node: Authored): Posted[] {
  const marker = node.viewerDidAuthor ? readMarker(node.body) : undefined;
  if (!marker) return [];
  const editor = node.editor?.login;
  const editedBy = editor === node.author?.login ? undefined : editor;
  return [{ id: Number(node.fullDatabaseId), url: node.url, marker, editedBy }];
}

export function ofKind<Kind extends Marker["kind"], P extends Posted>(
  kind: Kind,
  posts: readonly P[],
) {
  return posts.filter(
    (post): post is P & { marker: Extract<Marker, { kind: Kind }> } => post.marker.kind === kind,
  );
}

function ownThread(node: ThreadNode): Thread[] {
  const { id, isResolved, isOutdated, line, startLine, opening, latest } = node;
  return opening.nodes.flatMap((comment) =>
    ownPost(comment).map((post) => ({
      ...post,
      threadId: id,
      resolved: isResolved,
      hasReplies: latest.totalCount > 1,
      hasBlock: /^`{3,}suggestion\s*$/m.test(comment.body),
      range: isOutdated || line === null ? undefined : { first: startLine ?? line, last: line },
      thumbsDownBy: comment.reactions.nodes.flatMap(({ user }) => (user ? [user.login] : [])),
    })),
  );
}

function pullOf(number: number, node: PullNode): Pull {
  return {
    number,
    open: node.state === "OPEN",
    head: node.headRefOid,
    branch: node.headRefName,
    baseBranch: node.baseRefName,
    fromFork: node.isCrossRepository,
  };
}

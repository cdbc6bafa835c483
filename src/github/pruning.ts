import type { TestId } from "../domain/ids.ts";
import { contentHash } from "../system/hash.ts";
import { createOnce, type GitHub } from "./client.ts";
import { branchTip, createCommit, type NewCommit } from "./commits.ts";
import { AUTHORED, type Authored, ofKind, ownPost, type Page } from "./conversation.ts";
import type { Scope } from "./markers.ts";
import { testsOf } from "./memory.ts";

/** What people have made of this scope's pruning pull requests so far. */
export type PruningHistory = {
  branch: string;
  open?: { number: number; ours: boolean };
  /** Tests that someone kept, or that were in a pull request that was closed unmerged. */
  rejected: Set<TestId>;
  mergedHeads: Set<string>;
};

type PullNode = Authored & {
  number: number;
  state: "OPEN" | "CLOSED" | "MERGED";
  headRefOid: string;
  isCrossRepository: boolean;
  comments: { nodes: Authored[] };
};

const TITLE = "Prune redundant tests";
const TREE_TRAILER = "Tests-Diet-Tree";

const PRUNING_PULLS = `query Pruning($owner: String!, $repo: String!, $branch: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequests(headRefName: $branch, first: 50, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        ${AUTHORED} number state headRefOid isCrossRepository
        comments(last: 100) { nodes { ${AUTHORED} } }
      }
    }
  }
}`;

export async function readPruningHistory(github: GitHub, scope: Scope): Promise<PruningHistory> {
  const label = scope.prefix + scope.name;
  const branch = `tests-diet/prune${label && `-${contentHash(label).slice(0, 8)}`}`;
  const pulls: PullNode[] = [];
  for (let page: Page<PullNode> | undefined; page?.pageInfo.hasNextPage ?? true; ) {
    const variables: object = { ...github.repo, branch, after: page?.pageInfo.endCursor };
    type Data = { repository: { pullRequests: Page<PullNode> } };
    const data = await github.graphql<Data>("pull-requests: read", PRUNING_PULLS, variables);
    page = data.repository.pullRequests;
    pulls.push(...page.nodes.filter((pull) => !pull.isCrossRepository));
  }

  const inState = (state: PullNode["state"]) => pulls.filter((pull) => pull.state === state);
  // Whoever wrote these, they can only make the bot propose less. An App may have opened them.
  const posts = (nodes: Authored[]) =>
    nodes.flatMap((one) => ownPost({ ...one, viewerDidAuthor: true }));
  const closed = ofKind("pruning", posts(inState("CLOSED"))).flatMap(
    ({ marker }) => marker.proposals,
  );
  const replies = ofKind(
    "reply",
    pulls.flatMap(({ comments }) => comments.nodes.flatMap(ownPost)),
  );
  const [open] = inState("OPEN");
  return {
    branch,
    open: open && { number: open.number, ours: open.viewerDidAuthor },
    rejected: new Set([
      ...closed.flatMap((proposal) => testsOf(scope, proposal)),
      ...replies.flatMap(({ marker }) => marker.kept),
    ]),
    mergedHeads: new Set(inState("MERGED").map((pull) => pull.headRefOid)),
  };
}

/** Our commits name their own tree. A commit on top lacks the line, and an amended one belies it. */
export function isOurCommit({ message, tree }: { message: string; tree: string }): boolean {
  return message.trimEnd().endsWith(`${TREE_TRAILER}: ${tree}`);
}

/** Moves the branch once: resetting it to its base first would close the pull request. */
export async function replaceBranch(
  github: GitHub,
  { branch, tip }: { branch: string; tip: string | undefined },
  commit: NewCommit,
  tree: string,
): Promise<boolean> {
  const body = `${commit.body}\n\n${TREE_TRAILER}: ${tree}`;
  const sha = await createCommit(github, { ...commit, body }, tree);
  if ((await branchTip(github, branch)) !== tip) return false;
  const { git } = github.rest;
  if (tip) await git.updateRef({ ...github.repo, ref: `heads/${branch}`, sha, force: true });
  else {
    await createOnce<unknown>(
      () => git.createRef({ ...github.repo, ref: `refs/heads/${branch}`, sha }),
      () => branchTip(github, branch),
    );
  }
  return true;
}

export function openPruningPull(
  github: GitHub,
  { scope, branch, base, body }: { scope: Scope; branch: string; base: string; body: string },
): Promise<number> {
  const request = { ...github.repo, title: TITLE, head: branch, base, body };
  return createOnce(
    async () => (await github.rest.pulls.create(request)).data.number,
    async () => (await readPruningHistory(github, scope)).open?.number,
  );
}

export async function updatePruningPull(
  github: GitHub,
  number: number,
  change: { body: string; state?: "closed" },
): Promise<void> {
  await github.rest.pulls.update({ ...github.repo, pull_number: number, ...change });
}

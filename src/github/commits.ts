import type { GitHub } from "./client.ts";
import { GitHubError, unless } from "./failures.ts";

/** `content` is absent for a file that goes. */
export type FileChange = { path: string; executable: boolean; content?: Buffer };
export type NewCommit = {
  parent: string;
  parentTree: string;
  headline: string;
  body: string;
  changes: readonly FileChange[];
};

const CREATE_COMMIT = `mutation Commit($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}`;

/** Adds one commit to a branch, and fails as "moved" unless the branch still points at its parent. */
export async function commitOnBranch(
  github: GitHub,
  branch: string,
  commit: NewCommit,
): Promise<string> {
  // The mutation checks the head atomically, but cannot state a file's mode.
  const keepsModes = commit.changes.every(({ executable, content }) => !executable || !content);
  if (keepsModes) return commitByMutation(github, branch, commit);

  const sha = await createCommit(github, commit, await createTree(github, commit));
  // A fast-forward alone would also be accepted on a branch that was rewound.
  if ((await branchTip(github, branch)) !== commit.parent) {
    const refusal = { status: 422, text: "Update is not a fast forward", headers: {} };
    throw new GitHubError(`moving ${branch}`, "contents: write", refusal);
  }
  await github.rest.git.updateRef({ ...github.repo, ref: `heads/${branch}`, sha, force: false });
  return sha;
}

export async function branchTip(github: GitHub, branch: string): Promise<string | undefined> {
  const request = github.rest.git.getRef({ ...github.repo, ref: `heads/${branch}` });
  return (await unless(request, "missing"))?.data.object.sha;
}

export async function createTree(github: GitHub, commit: NewCommit): Promise<string> {
  const tree = [];
  for (const { path, executable, content } of commit.changes) {
    const mode = executable ? ("100755" as const) : ("100644" as const);
    const sha = content ? await createBlob(github, content) : null;
    tree.push({ path, mode, type: "blob" as const, sha });
  }
  const request = { ...github.repo, base_tree: commit.parentTree, tree };
  return (await github.rest.git.createTree(request)).data.sha;
}

/** It names no author, so that GitHub signs it. */
export async function createCommit(github: GitHub, commit: NewCommit, tree: string) {
  const message = `${commit.headline}\n\n${commit.body}`;
  const request = { ...github.repo, message, tree, parents: [commit.parent] };
  return (await github.rest.git.createCommit(request)).data.sha;
}

async function createBlob(github: GitHub, content: Buffer): Promise<string> {
  const request = { ...github.repo, content: content.toString("base64"), encoding: "base64" };
  return (await github.rest.git.createBlob(request)).data.sha;
}

async function commitByMutation(github: GitHub, branch: string, commit: NewCommit) {
  const input = {
    branch: {
      repositoryNameWithOwner: `${github.repo.owner}/${github.repo.repo}`,
      branchName: branch,
    },
    expectedHeadOid: commit.parent,
    message: { headline: commit.headline, body: commit.body },
    fileChanges: {
      additions: commit.changes.flatMap(({ path, content }) =>
        content ? [{ path, contents: content.toString("base64") }] : [],
      ),
      deletions: commit.changes.flatMap(({ path, content }) => (content ? [] : [{ path }])),
    },
  };
  type Created = { createCommitOnBranch: { commit: { oid: string } } };
  const created = await github.graphql<Created>("contents: write", CREATE_COMMIT, { input });
  return created.createCommitOnBranch.commit.oid;
}

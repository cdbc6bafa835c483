import type { GitHub } from "./client.ts";

/** The pull request that an event is about, at the commit that the event is about. */
export type PullTarget = { number: number; head: string; baseBranch: string; fromFork: boolean };

/** The event's own `base.sha` goes stale, so this asks about the branch as it stands. */
export async function compareWithBase(
  github: GitHub,
  { head, baseBranch }: Pick<PullTarget, "head" | "baseBranch">,
) {
  const { data } = await github.rest.repos.compareCommitsWithBasehead({
    ...github.repo,
    basehead: `${baseBranch}...${head}`,
    per_page: 1,
  });
  return { baseTip: data.base_commit.sha, mergeBase: data.merge_base_commit.sha };
}

/** For a fork, `workflow_run` names no pull request, and an artifact's word for it is worthless. */
export async function pullAt(
  github: GitHub,
  head: { repository: string; branch: string; sha: string },
): Promise<PullTarget | undefined> {
  const { data } = await github.rest.pulls.list({
    ...github.repo,
    state: "open",
    head: `${head.repository.split("/")[0]}:${head.branch}`,
  });
  const pull = data.find(
    (one) => one.head.sha === head.sha && one.head.repo?.full_name === head.repository,
  );
  if (!pull) return undefined;
  const fromFork = pull.base.repo.full_name !== head.repository;
  return { number: pull.number, head: head.sha, baseBranch: pull.base.ref, fromFork };
}

import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { context } from "@actions/github";
import { UserError } from "../../domain/errors.ts";
import type { PullTarget } from "../../github/pulls.ts";
import { contentHash } from "../../system/hash.ts";
import type { Remote } from "../../system/remote.ts";
import { type Inputs, readInputs } from "./inputs.ts";

/** One run of the Action: its inputs, its event, and where it may put things. */
export type Step = Inputs & {
  event: typeof context;
  defaultBranch: string;
  onDefaultBranch: boolean;
  remote: Remote;
  repositoryUrl: string;
  workspace: string;
  /** An empty folder outside the checkout. */
  scratch: string;
  /** Tells this scope's cache entries and artifacts from those of the workflow's other steps. */
  scopeKey: string;
  signal: AbortSignal;
};

export function readStep(signal: AbortSignal): Step {
  const { GITHUB_WORKSPACE, RUNNER_TEMP = tmpdir() } = process.env;
  if (!GITHUB_WORKSPACE) {
    throw new UserError("This is the GitHub Action. In a terminal, run `tests-diet` instead.");
  }
  const inputs = readInputs();
  const { name, prefix } = inputs.scope;
  const { repository } = context.payload;
  const repositoryUrl = `${context.serverUrl}/${context.repo.owner}/${context.repo.repo}`;
  // A scheduled run is always on the default branch, and its payload may have no repository.
  const defaultBranch = repository?.default_branch ?? context.ref.replace("refs/heads/", "");
  const label = `${prefix}${name}`.replace(/[^\w.]+/g, "-").slice(0, 60);
  return {
    ...inputs,
    event: context,
    defaultBranch,
    onDefaultBranch: context.ref === `refs/heads/${defaultBranch}`,
    remote: { url: repository?.clone_url ?? `${repositoryUrl}.git`, token: inputs.token },
    repositoryUrl,
    workspace: GITHUB_WORKSPACE,
    scratch: mkdtempSync(join(RUNNER_TEMP, "tests-diet-")),
    scopeKey: label ? `${label}-${contentHash(`${prefix}\0${name}`).slice(0, 6)}` : "default",
    signal,
  };
}

export function pullOf({ event: { payload, repo } }: Step): PullTarget | undefined {
  const pull = payload.pull_request;
  return (
    pull && {
      number: pull.number,
      head: pull.head.sha,
      baseBranch: pull.base.ref,
      fromFork: pull.head.repo?.full_name !== `${repo.owner}/${repo.repo}`,
    }
  );
}

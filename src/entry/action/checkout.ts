import { existsSync } from "node:fs";
import { join } from "node:path";
import { openTrustedProject } from "../../commands/trusted-project.ts";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../domain/errors.ts";
import { readInstallation } from "../../pytest/environment.ts";
import { MAP_FILE } from "../../select/map/store.ts";
import { askGit } from "../../system/git.ts";
import { contentHash } from "../../system/hash.ts";
import { fetchCommit, parentsOf } from "../../system/remote.ts";
import { statePath } from "../../system/storage.ts";
import { pullOf, type Step } from "./step.ts";

/** `base` is the commit to compare with. Without one, nothing is known about the change. */
export type Checkout = { project: Project; base?: string };

const USER_ADDOPTS = process.env.PYTEST_ADDOPTS ?? "";

/** The project in the workspace. `pinned` is the base that an earlier job of the run settled on. */
export async function openCheckout(step: Step, pinned?: { base?: string }): Promise<Checkout> {
  const { workspace, scope, overrides, event } = step;
  const folder = join(workspace, scope.prefix);
  allowForeignOwner(workspace);
  if (!existsSync(folder) || askGit(folder, ["rev-parse", "HEAD"]) === undefined) {
    throw new UserError(
      `There is no checkout at ${folder}. Put \`actions/checkout\` before this step, and check \`root\`.`,
    );
  }
  const revision = pinned ? pinned.base : baseRevision(step, folder);
  const base = revision && fetchCommit(folder, step.remote, revision);
  // What is being proposed must not choose the settings by which it is checked.
  const isProposal = event.eventName === "pull_request" || event.eventName === "merge_group";
  const project = await openTrustedProject({
    folder,
    trusted: isProposal ? base : undefined,
    overrides,
    stateDir: join(step.scratch, "state"),
  });
  return { project, base };
}

export function mapFile({ stateDir }: Project): string {
  return statePath(stateDir, MAP_FILE);
}

/** A map is of use only to runs with the same system, interpreter and arguments. */
export async function mapSeries({ pytestArgs }: Step, project: Project): Promise<string> {
  const python = /\d+\.\d+/.exec((await readInstallation(project))?.interpreter ?? "")?.[0];
  const args = contentHash(pytestArgs.join("\n")).slice(0, 8);
  return `map-${process.platform}-${process.arch}-${python}-${args}`;
}

/**
 * Measuring and verifying start pytest themselves. Without the step's arguments they would run
 * tests that it leaves out, and find the map outdated.
 */
export function usePytestArgsEverywhere({ pytestArgs }: Step): void {
  const quoted = pytestArgs.map(quote);
  if (quoted.length > 0) process.env.PYTEST_ADDOPTS = [USER_ADDOPTS, ...quoted].join(" ");
}

/** In a container job another user owns the checkout, and git refuses it unless told otherwise. */
function allowForeignOwner(workspace: string): void {
  const earlier = process.env.GIT_CONFIG_PARAMETERS ?? "";
  process.env.GIT_CONFIG_PARAMETERS = `${earlier} ${quote(`safe.directory=${workspace}`)}`.trim();
}

/** Both git and pytest split these variables as a POSIX shell would, on any system. */
function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

function baseRevision(step: Step, folder: string): string | undefined {
  const { eventName, payload, ref } = step.event;
  const pull = pullOf(step);
  if (pull) {
    // The event's `base.sha` goes stale; the merge commit's first parent cannot.
    const [first, second] = parentsOf(folder, "HEAD");
    return second === pull.head ? first : `refs/heads/${pull.baseBranch}`;
  }
  if (eventName === "merge_group") return payload.merge_group.base_sha;
  if (eventName !== "push" || !ref.startsWith("refs/heads/")) return undefined;
  // The previous push to a branch may have been red, new or forced away, so it proves nothing.
  if (!step.onDefaultBranch) return `refs/heads/${step.defaultBranch}`;
  return /^0+$/.test(payload.before) ? undefined : payload.before;
}

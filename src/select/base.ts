import { UserError } from "../domain/errors.ts";
import { askGit, git } from "../system/git.ts";

const USUAL_NAMES = ["main", "master", "trunk", "develop"];

/**
 * The commit to compare with: where HEAD left `ref`, or else the default branch. Undefined if no
 * ref is given and the default branch cannot be told.
 */
export function findBase(cwd: string, ref?: string): string | undefined {
  const tip = ref === undefined ? defaultBranchTip(cwd) : commitOf(cwd, ref);
  // A shallow clone may lack the common history. The tip itself then shows more changes, never fewer.
  return tip && (askGit(cwd, ["merge-base", tip, "HEAD"]) ?? tip);
}

function commitOf(cwd: string, ref: string): string {
  // A CI checkout has the base branch only as a remote one.
  for (const name of [ref, `origin/${ref}`]) {
    const commit = askGit(cwd, ["rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
    if (commit) return commit;
  }
  throw new UserError(
    `The base "${ref}" is not a branch, tag or commit in this clone. Check its spelling, or fetch it first.`,
  );
}

function defaultBranchTip(cwd: string): string | undefined {
  const format = "--format=%(refname) %(objectname)";
  const lines = git(cwd, ["for-each-ref", format, "refs/heads", "refs/remotes"]).split("\n");
  const tips = new Map(lines.filter(Boolean).map((line) => line.split(" ") as [string, string]));
  const refs = [...tips.keys()];
  const candidates = [
    "refs/remotes/origin/HEAD",
    ...refs.filter((ref) => /^refs\/remotes\/[^/]+\/HEAD$/.test(ref)),
    ...USUAL_NAMES.flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]),
  ];
  // With a remote, the only branch may be a feature branch that was cloned alone.
  const isAlone = refs.length === 1 && askGit(cwd, ["remote"]) === "";
  return tips.get(candidates.find((ref) => tips.has(ref)) ?? (isAlone ? String(refs[0]) : ""));
}

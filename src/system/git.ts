import { spawnSync } from "node:child_process";
import { UserError } from "../domain/errors.ts";

type GitOptions = { input?: string | Uint8Array; env?: NodeJS.ProcessEnv };
type GitResult = { ok: boolean; stdout: Buffer; stderr: string };

export function runGit(cwd: string, args: readonly string[], options: GitOptions = {}): GitResult {
  const { status, stdout, stderr, error } = spawnSync("git", args, {
    cwd,
    input: options.input,
    // Reading must not take the index lock from under the user's own git commands.
    env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...options.env },
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
  if (status === null) {
    throw new UserError(`Could not run git (${error?.message}). Install it and put it on PATH.`);
  }
  return { ok: status === 0, stdout, stderr: stderr.toString().trim() };
}

/** The output as it is. Throws if git fails. */
export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  const { ok, stdout, stderr } = runGit(cwd, args, options);
  if (!ok) throw new UserError(`git ${args[0]} failed: ${stderr}`);
  return stdout.toString();
}

/** The trimmed output, or undefined if git fails. For questions whose answer may be "no". */
export function askGit(cwd: string, args: readonly string[]): string | undefined {
  const { ok, stdout } = runGit(cwd, args);
  return ok ? stdout.toString().trim() : undefined;
}

/** Splits the output of a command that was given `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** The content of each blob, in order; undefined for one that the repository lacks. */
export function readBlobs(cwd: string, ids: readonly string[]): (Buffer | undefined)[] {
  if (ids.length === 0) return [];
  const { stdout } = runGit(cwd, ["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
  let cursor = 0;
  return ids.map(() => {
    const start = stdout.indexOf("\n", cursor) + 1;
    const size = / blob (\d+)\n$/.exec(stdout.toString("latin1", cursor, start))?.[1];
    cursor = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : stdout.subarray(start, cursor - 1);
  });
}

/** A file as a commit holds it, by its path from `cwd`. Links within the commit are followed. */
export function readCommitted(cwd: string, commit: string, path: string): Buffer | undefined {
  const input = `${commit}:./${path}\n`;
  const { stdout } = runGit(cwd, ["cat-file", "--batch", "--follow-symlinks"], { input });
  const start = stdout.indexOf("\n") + 1;
  const isFile = /^\w+ blob \d+\n$/.test(stdout.toString("latin1", 0, start));
  return isFile ? stdout.subarray(start, -1) : undefined;
}

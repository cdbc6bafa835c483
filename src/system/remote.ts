import { askGit, runGit } from "./git.ts";

export type Remote = { url: string; token: string };

/**
 * Fetches a commit, given by id or as a full ref, without its history, and gives its id.
 * Undefined if the remote lacks it, as after a force push.
 */
export function fetchCommit(cwd: string, remote: Remote, revision: string): string | undefined {
  const isId = /^[0-9a-f]{40,64}$/.test(revision);
  if (isId && askGit(cwd, ["cat-file", "-t", revision]) === "commit") return revision;

  // A depth would cut short a checkout that has its history, which the user's tests may need.
  const hasHistory =
    askGit(cwd, ["rev-parse", "--is-shallow-repository"]) === "false" &&
    askGit(cwd, ["rev-parse", "--verify", "HEAD"]) !== undefined;
  const depth = hasHistory ? [] : ["--depth=1"];
  const options = ["--no-tags", "--no-recurse-submodules", ...depth];
  const env = authorization(remote);
  const { ok } = runGit(cwd, ["fetch", ...options, "--", remote.url, revision], { env });
  return ok ? askGit(cwd, ["rev-parse", "FETCH_HEAD^{commit}"]) : undefined;
}

/** `rev-parse HEAD^` fails in a shallow clone, but the commit itself still names its parents. */
export function parentsOf(cwd: string, commit: string): string[] {
  const [header = ""] = (askGit(cwd, ["cat-file", "commit", commit]) ?? "").split("\n\n");
  return header.match(/(?<=^parent )\w+$/gm) ?? [];
}

/** Through the environment, so that the token is in no argument list and no file. */
function authorization({ url, token }: Remote): NodeJS.ProcessEnv {
  const key = `http.${new URL(url).origin}/.extraheader`;
  const credentials = Buffer.from(`x-access-token:${token}`).toString("base64");
  return {
    GIT_CONFIG_COUNT: "2",
    // An empty value drops the header that the checkout may have stored; two would be refused.
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: basic ${credentials}`,
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { messageOf } from "../domain/errors.ts";
import { VERSION } from "../domain/version.ts";
import { GitHubError, isFailure, type Refusal, retryDelay } from "./failures.ts";

type Connection = {
  token: string;
  apiUrl: string;
  graphqlUrl: string;
  owner: string;
  repo: string;
  /** Knows the runner's proxy. */
  fetch?: unknown;
};

export type GitHub = {
  rest: Octokit["rest"];
  paginate: Octokit["paginate"];
  repo: { owner: string; repo: string };
  /** `permission` is named to the user if GitHub refuses. */
  graphql<T>(permission: string, query: string, variables: object): Promise<T>;
};

type ErrorBody = {
  message?: string;
  errors?: (string | { type?: string; code?: string; message?: string })[];
};
type Answer = { status: number; headers: Refusal["headers"]; data?: ErrorBody };

/** Comments and reactions on pull requests have `/issues/` URLs. */
const SCOPES: [RegExp, string][] = [
  [/\/pulls|\/comments/, "pull-requests"],
  [/\/issues/, "issues"],
];
/** After this many writes, the rest go a second apart, as GitHub asks of bulk writers. */
const WRITE_BURST = 10;
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export function connect({ token, apiUrl, graphqlUrl, owner, repo, fetch }: Connection): GitHub {
  const octokit = new Octokit({
    auth: token,
    baseUrl: apiUrl,
    userAgent: `tests-diet/${VERSION}`,
    request: { fetch },
    log: SILENT,
  });
  let writes = 0;

  octokit.hook.wrap("request", async (send, options) => {
    const { method, url, query } = options;
    const reads = method === "GET" || String(query).startsWith("query");
    // A creation that got no answer may have happened; `createOnce` looks before it repeats one.
    const repeatable = reads || method !== "POST" || /\/git\/(blobs|trees|commits)/.test(url);
    const scope = SCOPES.find(([pattern]) => pattern.test(url))?.[1] ?? "contents";
    const permission = options.request?.permission ?? `${scope}: ${reads ? "read" : "write"}`;
    if (!reads && ++writes > WRITE_BURST) await sleep(1000);

    for (let attempt = 1; ; attempt++) {
      let answer: Answer;
      try {
        const response = await send(options);
        if (url !== graphqlUrl || !response.data.errors) return response;
        answer = response;
      } catch (error) {
        const unanswered = { status: 0, headers: {}, data: { message: messageOf(error) } };
        answer = (error as { response?: Answer }).response ?? unanswered;
      }
      const failure = new GitHubError(`${method} ${url}`, permission, refusalOf(answer));
      const seconds = retryDelay(failure, { attempt, repeatable, now: Date.now() });
      if (seconds === undefined) throw failure;
      await sleep(seconds * 1000);
    }
  });

  return {
    rest: octokit.rest,
    paginate: octokit.paginate,
    repo: { owner, repo },
    async graphql(permission, query, variables) {
      const options = { query, variables, request: { permission } };
      return (await octokit.request(`POST ${graphqlUrl}`, options)).data.data;
    },
  };
}

/** A 502 can hide a creation that succeeded, so `find` looks for it before the second try. */
export async function createOnce<T>(
  create: () => Promise<T>,
  find: () => Promise<T | undefined>,
): Promise<T> {
  try {
    return await create();
  } catch (error) {
    if (!isFailure(error, "unavailable")) throw error;
    await sleep(1000);
    return (await find()) ?? create();
  }
}

function refusalOf({ status, headers, data }: Answer): Refusal {
  const details = (data?.errors ?? []).flatMap((error) =>
    typeof error === "string" ? [error] : [error.type ?? error.code, error.message],
  );
  const text = [data?.message, ...details].filter(Boolean).join(": ");
  return { status, headers, text: text || `status ${status}` };
}

import { UserError } from "../domain/errors.ts";

type FailureKind =
  "throttled" | "forbidden" | "protected" | "moved" | "missing" | "invalid" | "unavailable";

/** What came back instead of a result. `status` is 200 for a GraphQL error, and 0 for no answer. */
export type Refusal = {
  status: number;
  /** GitHub's message, with the types, codes and messages of its `errors`. */
  text: string;
  headers: Record<string, string | number | undefined>;
};

const KINDS_BY_TEXT: [FailureKind, RegExp][] = [
  ["throttled", /secondary rate|rate limit|RATE_LIMITED|\babuse\b/i],
  ["protected", /BRANCH_PROTECTION_RULE_VIOLATION|rule violations|protected branch/i],
  ["moved", /STALE_DATA|not a fast.forward/i],
  ["forbidden", /\bFORBIDDEN\b/],
  ["missing", /\bNOT_FOUND\b/],
];
const KINDS_BY_STATUS: Record<number, FailureKind> = {
  0: "unavailable",
  401: "forbidden",
  403: "forbidden",
  404: "missing",
  410: "missing",
  429: "throttled",
};

const MAX_ATTEMPTS = 4;
const LONGEST_WAIT_SECONDS = 300;

export class GitHubError extends UserError {
  readonly kind: FailureKind;
  readonly refusal: Refusal;

  constructor(request: string, permission: string, refusal: Refusal) {
    const remedy = /not accessible by/i.test(refusal.text)
      ? ` Add \`${permission}\` to the job's \`permissions\`.`
      : "";
    super(`GitHub refused ${request}: ${refusal.text.replace(/\.$/, "")}.${remedy}`);
    this.kind = kindOf(refusal);
    this.refusal = refusal;
  }
}

export function isFailure(error: unknown, ...kinds: FailureKind[]): error is GitHubError {
  return error instanceof GitHubError && kinds.includes(error.kind);
}

/** The result, or undefined if GitHub refused in one of these expected ways. */
export async function unless<T>(request: Promise<T>, ...kinds: FailureKind[]) {
  try {
    return await request;
  } catch (error) {
    if (isFailure(error, ...kinds)) return undefined;
    throw error;
  }
}

/** Seconds to wait before sending a request again, or undefined to give up. */
export function retryDelay(
  { kind, refusal: { headers } }: GitHubError,
  request: { attempt: number; repeatable: boolean; now: number },
): number | undefined {
  if (request.attempt >= MAX_ATTEMPTS) return undefined;
  const backoff = 2 ** (request.attempt - 1);
  if (kind === "unavailable") return request.repeatable ? backoff : undefined;
  if (kind !== "throttled") return undefined;

  const untilReset =
    headers["x-ratelimit-remaining"] === "0"
      ? Math.max(1, Number(headers["x-ratelimit-reset"]) - request.now / 1000)
      : undefined;
  const seconds = Number(headers["retry-after"] ?? untilReset ?? 60 * backoff);
  return seconds <= LONGEST_WAIT_SECONDS ? seconds : undefined;
}

function kindOf({ status, text }: Refusal): FailureKind {
  if (status >= 500) return "unavailable";
  const byText = KINDS_BY_TEXT.find(([, pattern]) => pattern.test(text))?.[0];
  return byText ?? KINDS_BY_STATUS[status] ?? "invalid";
}

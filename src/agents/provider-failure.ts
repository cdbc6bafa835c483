import {
  type AssistantMessage,
  isContextOverflow,
  isRetryableAssistantError,
  type ProviderResponse,
} from "@earendil-works/pi-ai";
import { oneLine } from "../domain/one-line.ts";

export type Failure =
  /** The whole pool waits, and the request is sent again. */
  | { kind: "rate-limit"; waitMs: number }
  /** Only this request waits. */
  | { kind: "passing"; waitMs: number }
  /** Every request would fail alike, as with a bad key. */
  | { kind: "fatal"; reason: string }
  /** This agent ends, and the others go on. */
  | { kind: "refused"; reason: string };

const BAD_KEY = /api.?key|authenticat|unauthori[sz]ed|not configured/i;
/** Not "billing": ordinary rate limits of Google and Groq mention it. */
const NO_CREDIT = /insufficient.(quota|balance)|credit balance/i;
/** OpenAI and Groq, for a request that is larger than a whole minute's allowance. No wait helps. */
const NEVER_FITS = /request too large/i;
const ATTEMPTS = { rateLimit: 10, passing: 5 };
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;
const LONGEST_QUOTE = 300;

/** What to do after the `attempt`th try of a request. Undefined if it did not fail. */
export function failureOf(
  message: AssistantMessage,
  response: ProviderResponse | undefined,
  attempt: number,
  apiKey?: string,
): Failure | undefined {
  if (message.stopReason !== "error") return undefined;
  const text = message.errorMessage ?? "";
  // Some providers' clients report no response, and leave the status in the message.
  const status =
    response?.status ?? Number(/(?<![\w:.])[45]\d\d\b|(?<=":)[45]\d\d\b/.exec(text)?.[0]);
  const retryable = isRetryableAssistantError(message);
  const askedMs = retryAfterMs(response?.headers["retry-after"]);
  const waitMs = askedMs ?? Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_WAIT_MS / 2);
  const end = (kind: "fatal" | "refused", remedy: string): Failure => {
    const quote = oneLine(apiKey ? text.replaceAll(apiKey, "***") : text);
    return { kind, reason: `${remedy}. The request failed: ${quote.slice(0, LONGEST_QUOTE)}` };
  };

  if (status === 401 || status === 403 || (status !== 429 && !retryable && BAD_KEY.test(text)))
    return end("fatal", "Check the key");
  if (status === 402 || NO_CREDIT.test(text)) return end("fatal", "Check the account's credit");
  if (status === 404) return end("fatal", "Check the model's name and the base URL");
  if (NEVER_FITS.test(text) || (status !== 429 && isContextOverflow(message)))
    return end("refused", 'Lower "budget" (--budget)');
  if (waitMs > LONGEST_WAIT_MS) return end("fatal", "Run the audit again later");
  if (status === 429 || status === 529) {
    return attempt < ATTEMPTS.rateLimit
      ? { kind: "rate-limit", waitMs }
      : end("fatal", "Run the audit again later");
  }
  if (!(status >= 500 || retryable)) return end("refused", "Try again, or with another model");
  return attempt < ATTEMPTS.passing
    ? { kind: "passing", waitMs }
    : end("refused", "Check that the provider is up, and run the audit again");
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const seconds = Number(header);
  const wait = Number.isNaN(seconds) ? Date.parse(header) - Date.now() : seconds * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

import {
  type AssistantMessage,
  isContextOverflow,
  isRetryableAssistantError,
  type ProviderResponse,
} from "@earendil-works/pi-ai";

export type Failure =
  /** The whole pool waits. */
  | { kind: "rate-limit"; waitMs?: number }
  /** This request is sent again. */
  | { kind: "passing"; waitMs?: number }
  /** Every request would fail alike, as with a bad key. */
  | { kind: "fatal"; remedy: string }
  /** Only this agent's request is at fault. */
  | { kind: "refused"; remedy: string };

const BAD_KEY = /api.?key|authenticat|unauthori[sz]ed|not configured/i;
const NO_CREDIT = /insufficient_quota|credit balance|billing/i;

/** Some providers' clients report no response, and leave the status in the message. */
export function classifyFailure(message: AssistantMessage, response?: ProviderResponse): Failure {
  const text = message.errorMessage ?? "";
  const status = response?.status ?? Number(/\b[45]\d\d\b/.exec(text)?.[0]);
  const retryable = isRetryableAssistantError(message);
  const waitMs = retryAfterMs(response?.headers["retry-after"]);

  if (status === 401 || status === 403 || (!retryable && BAD_KEY.test(text)))
    return { kind: "fatal", remedy: "Check the key" };
  if (status === 402 || (!retryable && NO_CREDIT.test(text)))
    return { kind: "fatal", remedy: "Check the account's credit" };
  if (status === 404) return { kind: "fatal", remedy: "Check the model's name and the base URL" };
  if (status === 429 || status === 529) return { kind: "rate-limit", waitMs };
  if (isContextOverflow(message)) return { kind: "refused", remedy: 'Lower "budget" (--budget)' };
  if (status >= 500 || retryable) return { kind: "passing", waitMs };
  return { kind: "refused", remedy: "Run the audit again, or try another model" };
}

function retryAfterMs(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header))
    ? Date.parse(header) - Date.now()
    : Number(header) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { StreamFn } from "@earendil-works/pi-agent-core";
import type { AssistantMessage, ProviderResponse } from "@earendil-works/pi-ai";
import type { Settings } from "../config/schema.ts";
import type { Usage } from "../domain/audit-report.ts";
import { priceOf, usageOf, worstInputTokens } from "./cost.ts";
import type { OpenModel } from "./models/open-model.ts";
import { classifyFailure } from "./provider-failure.ts";
import { createThrottle } from "./throttle.ts";

/** Every request of the pool passes through here. */
export type Gateway = {
  /** Aborted once the pool must stop. */
  signal: AbortSignal;
  stop(reason: string): void;
  stopReason(): string | undefined;
  /** The stream function of one agent. It retries by itself, and throws when it gives up. */
  streamFor(caller: Caller): StreamFn;
};

export type Caller = {
  maxTokens: number;
  onUsage(usage: Usage): void;
  onActivity(text: string): void;
};

const ATTEMPTS = { "rate-limit": 10, passing: 5 };
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;
/** So many agents given up on in a row mean that the fault is not theirs. */
const FAILURES_TO_STOP = 3;
/** Older models think on top of `maxTokens`, by at most this much. */
const THINKING_TOKENS = { off: 0, minimal: 1024, low: 2048, medium: 8192 };
const MOST_THINKING_TOKENS = 16_384;
const LONGEST_ERROR = 300;

export function createGateway(
  { models, model, apiKey, thinking }: OpenModel,
  { concurrency, maxCost = Number.POSITIVE_INFINITY }: Settings,
  interruption: AbortSignal = new AbortController().signal,
): Gateway {
  const stopping = new AbortController();
  const signal = AbortSignal.any([interruption, stopping.signal]);
  setMaxListeners(0, signal);
  const throttle = createThrottle(concurrency, maxCost, signal);
  const stop = (reason: string): void => stopping.abort(reason);
  let failuresInARow = 0;

  const send = async (caller: Caller, ...[, context, options]: Parameters<StreamFn>) => {
    const { maxTokens } = caller;
    const thinkingTokens = (THINKING_TOKENS as Record<string, number>)[thinking];
    const mostOutput = maxTokens + (thinkingTokens ?? MOST_THINKING_TOKENS);
    const worstCost = priceOf(model, worstInputTokens(context.messages), mostOutput);
    if (!(await throttle.enter(worstCost))) {
      stop(
        `The next request could pass the cost cap of $${maxCost}. Raise "maxCost" or run again.`,
      );
      signal.throwIfAborted();
    }
    caller.onActivity("thinking");
    let response: ProviderResponse | undefined;
    const stream = models.streamSimple(model, context, {
      ...options,
      ...{ apiKey, maxTokens, signal, maxRetries: 0 },
      onResponse(received) {
        response = received;
        if (received.status < 400) throttle.widen();
      },
    });
    const message = await stream.result();
    const usage = usageOf(message.usage);
    const failure = message.stopReason === "error" ? classifyFailure(message, response) : undefined;
    if (!failure && !response) throttle.widen();
    caller.onUsage(usage);
    return { stream, message, failure, leave: () => throttle.leave(worstCost, usage.cost) };
  };

  const giveUp = (message: AssistantMessage, remedy: string, fatal: boolean): Error => {
    const said = (message.errorMessage ?? "").replace(/[\s\p{Cc}]+/gu, " ");
    const redacted = (apiKey ? said.replaceAll(apiKey, "***") : said).slice(0, LONGEST_ERROR);
    const reason = `The request to ${model.provider} failed (${redacted}). ${remedy}.`;
    failuresInARow += 1;
    if (fatal || failuresInARow >= FAILURES_TO_STOP) stop(reason);
    return new Error(reason);
  };

  return {
    signal,
    stop,
    stopReason: () =>
      interruption.aborted ? "The audit was interrupted." : stopping.signal.reason,
    streamFor:
      (caller) =>
      async (...request) => {
        for (let attempt = 1; ; attempt += 1) {
          caller.onActivity("waiting");
          const { stream, message, failure, leave } = await send(caller, ...request);
          let waitMs = FIRST_WAIT_MS * 2 ** (attempt - 1);
          // The pool must slow down or stop before this request's place goes to the next.
          try {
            if (!failure) {
              failuresInARow = 0;
              return stream;
            }
            if ("remedy" in failure)
              throw giveUp(message, failure.remedy, failure.kind === "fatal");
            if (attempt >= ATTEMPTS[failure.kind] || (failure.waitMs ?? 0) > LONGEST_WAIT_MS)
              throw giveUp(message, "Run the audit again later", failure.kind === "rate-limit");
            waitMs = Math.min(failure.waitMs ?? waitMs, LONGEST_WAIT_MS);
            if (failure.kind === "rate-limit") throttle.backOff(waitMs);
          } finally {
            leave();
          }
          caller.onActivity(failure.kind === "rate-limit" ? "rate limited" : "retrying");
          await sleep(waitMs, undefined, { signal });
        }
      },
  };
}

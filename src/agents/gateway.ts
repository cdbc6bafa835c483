import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { StreamFn } from "@earendil-works/pi-agent-core";
import type { ProviderResponse } from "@earendil-works/pi-ai";
import type { Settings } from "../config/schema.ts";
import type { Usage } from "../domain/audit-report.ts";
import { usageOf, worstCostOf } from "./cost.ts";
import type { OpenModel } from "./models/open-model.ts";
import { type Failure, failureOf } from "./provider-failure.ts";
import { createThrottle } from "./throttle.ts";

/** Every request of the pool passes through here. */
export type Gateway = {
  /** No further request starts. Those in flight are paid for, so they finish. */
  stop(reason: string): void;
  stopReason(): string | undefined;
  /** The stream function of one agent. It retries by itself, and throws when it gives up. */
  streamFor(caller: Caller): StreamFn;
};

type Caller = {
  maxTokens: number;
  onUsage(usage: Usage): void;
  onActivity(text: string): void;
};

/** So many agents given up on in a row mean that the fault is not theirs. */
const FAILURES_TO_STOP = 3;

export function createGateway(
  open: OpenModel,
  { concurrency, maxCost = Number.POSITIVE_INFINITY }: Settings,
  interruption: AbortSignal,
): Gateway {
  const { models, model, apiKey } = open;
  const stopping = new AbortController();
  const signal = AbortSignal.any([interruption, stopping.signal]);
  setMaxListeners(0, signal, interruption);
  const throttle = createThrottle(concurrency, maxCost, signal);
  const stop = (reason: string): void => stopping.abort(reason);
  let failuresInARow = 0;

  const heed = (failure: Failure | undefined): void => {
    if (!failure) failuresInARow = 0;
    else if (failure.kind === "rate-limit") throttle.backOff(failure.waitMs);
    else if (failure.kind === "fatal") stop(failure.reason);
    else if (failure.kind === "refused" && ++failuresInARow >= FAILURES_TO_STOP)
      stop(failure.reason);
  };

  const send = async (caller: Caller, attempt: number, request: Parameters<StreamFn>) => {
    const [, context, options] = request;
    const { maxTokens } = caller;
    const worstCost = worstCostOf(open, context.messages, maxTokens);
    if (!(await throttle.enter(worstCost))) {
      stop(
        `The next request could pass the cost cap of $${maxCost}. Raise "maxCost" or run again.`,
      );
      signal.throwIfAborted();
    }

    caller.onActivity("thinking");
    let response: ProviderResponse | undefined;
    const onResponse = (received: ProviderResponse): void => {
      response = received;
      if (received.status < 400) throttle.widen();
    };
    const stream = models.streamSimple(model, context, {
      ...options,
      apiKey,
      maxTokens,
      maxRetries: 0,
      onResponse,
    });
    const message = await stream.result();
    const failure = failureOf(message, response, attempt, apiKey);
    // Not every provider's client reports its responses.
    if (!failure && !response) throttle.widen();
    // The pool must slow down or stop before this request's place goes to the next.
    heed(failure);
    throttle.leave(worstCost, message.usage.cost.total);
    caller.onUsage(usageOf(message.usage));
    return { stream, failure };
  };

  return {
    stop,
    stopReason: () =>
      interruption.aborted ? "The audit was interrupted." : stopping.signal.reason,
    streamFor:
      (caller) =>
      async (...request) => {
        caller.onActivity("waiting");
        for (let attempt = 1; ; attempt += 1) {
          const { stream, failure } = await send(caller, attempt, request);
          if (!failure) return stream;
          if ("reason" in failure) throw new Error(failure.reason);
          caller.onActivity(failure.kind === "rate-limit" ? "rate limited" : "retrying");
          await sleep(failure.waitMs, undefined, { signal });
        }
      },
  };
}

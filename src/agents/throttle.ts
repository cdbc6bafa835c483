import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

type Throttle = {
  /** Waits for a turn. False if, with nothing else in flight, `worstCost` would pass the cap. */
  enter(worstCost: number): Promise<boolean>;
  leave(worstCost: number, cost: number): void;
  /** The provider accepted a request. */
  widen(): void;
  /** The provider asked for less: everyone waits, then half as many go at once. */
  backOff(milliseconds: number): void;
};

/**
 * Decides when a request may start. The first goes alone, so that a bad key costs one request and
 * the others find the shared prompt in the provider's cache.
 */
export function createThrottle(
  concurrency: number,
  maxCost: number,
  signal: AbortSignal,
): Throttle {
  const changes = new EventEmitter().setMaxListeners(0);
  let width: number | undefined;
  let inFlight = 0;
  let pausedUntil = 0;
  /** What was spent, and the most that the requests in flight could add. */
  let committed = 0;

  return {
    async enter(worstCost) {
      for (;;) {
        signal.throwIfAborted();
        const pause = pausedUntil - Date.now();
        if (pause > 0) await sleep(pause, undefined, { signal });
        else if (inFlight < (width ?? 1) && committed + worstCost <= maxCost) break;
        else if (inFlight === 0) return false;
        else await once(changes, "change", { signal });
      }
      inFlight += 1;
      committed += worstCost;
      return true;
    },
    leave(worstCost, cost) {
      inFlight -= 1;
      committed += cost - worstCost;
      changes.emit("change");
    },
    widen() {
      width = Math.min(concurrency, (width ?? concurrency) + 1);
      changes.emit("change");
    },
    backOff(milliseconds) {
      // One burst brings many refusals, and counts once.
      if (pausedUntil <= Date.now()) width = Math.max(1, Math.floor(inFlight / 2));
      pausedUntil = Math.max(pausedUntil, Date.now() + milliseconds);
    },
  };
}

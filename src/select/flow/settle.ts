import { markCaches } from "./caches.ts";
import type { Flow } from "./flow.ts";

/** Follows every edge until nothing more is reached. */
export function settle(flow: Flow): void {
  for (flow.drain(); !flow.everything; flow.drain()) {
    if (flow.postponed.length > 0) flow.postponed.shift()?.();
    else if (flow.suspects.length > 0) markCaches(flow, flow.suspects.splice(0));
    else break;
  }
}

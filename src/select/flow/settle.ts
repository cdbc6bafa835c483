import { markCaches } from "./caches.ts";
import type { Flow } from "./flow.ts";

/** Follows every edge until nothing more is reached. */
export function settle(flow: Flow): void {
  for (flow.drain(); flow.suspects.length > 0 && !flow.everything; flow.drain()) {
    markCaches(flow, flow.suspects.splice(0));
  }
}

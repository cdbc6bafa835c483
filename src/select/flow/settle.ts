import { markCaches } from "./caches.ts";
import type { Flow } from "./flow.ts";
import { earlyUnitsOf, isTestTime } from "./phases.ts";

/** Follows every edge until nothing more is reached. */
export function settle(flow: Flow): void {
  const { world, suspects, lateSuspects } = flow;
  for (flow.drain(); !flow.isDone(); flow.drain()) {
    if (flow.postponed.length > 0) flow.postponed.shift()?.();
    else if (suspects.length > 0) {
      const early = suspects.splice(0).flatMap((suspect) => {
        lateSuspects.push(suspect);
        const units = [...suspect.units].filter((unit) => !isTestTime(world, unit));
        return units.length > 0 ? { ...suspect, units: new Set(units) } : [];
      });
      markCaches(flow, early);
    } else if (lateSuspects.length > 0) {
      // Last, because each edge is followed only once, and from here on it marks less.
      flow.past = earlyUnitsOf(world);
      markCaches(flow, lateSuspects.splice(0));
    } else break;
  }
  flow.past = new Set();
}

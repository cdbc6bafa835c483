import type { ProjectPath } from "../../domain/ids.ts";
import { RETIRED } from "../../domain/test-map.ts";
import type { UnitMask } from "./unit-masks.ts";
import type { Site, World } from "./world.ts";

/** One step of the chain from a change to a test. */
export type Cause = { step: string; from?: Cause };

/** Code in a function that may now behave otherwise, and the units that ran it. */
export type Suspect = Site & { units: ReadonlySet<number>; cause: Cause };

/** What a change has reached so far. The edges are functions that take one of these. */
export class Flow {
  readonly world: World;
  readonly enough: number;
  /** Set once any test may be affected. Nothing else then matters. */
  everything?: Cause;
  readonly units = new Map<number, Cause>();
  /** Test files, and folders, of which every test must run. */
  readonly whole = new Map<ProjectPath, Cause>();
  /** Test files that must be collected, as they may hold new tests or no longer load. */
  readonly collects = new Map<ProjectPath, Cause>();
  /** Modules that must be seen to load. */
  readonly loads = new Map<ProjectPath, Cause>();
  /** Waiting to be checked for a cache that they filled. */
  readonly suspects: Suspect[] = [];
  readonly suspected = new Set<Site["node"]>();
  /** Costly questions, put off until the cheap edges have marked all that they can. */
  readonly postponed: (() => void)[] = [];
  /** The units on whose behalf each function has had its callers checked for caches. */
  readonly climbed = new Map<Site["node"], UnitMask>();
  /** Suspects that only tests and fixtures ran. What they keep comes too late for any import. */
  readonly lateSuspects: Suspect[] = [];
  /** The units that are over before what is now being followed happens. */
  past: ReadonlySet<number> = new Set();
  /** A function whose calls are not followed, when the question is who can inspect it. */
  ignoredCallee?: Site["node"];
  /** How many tests are marked. */
  tests = 0;

  readonly #admits: (unit: number) => boolean;
  readonly #seen = new Set<string>();
  readonly #tasks: (() => void)[] = [];

  /** With `enough` tests marked, telling the rest apart would cost more than running them. */
  constructor(world: World, enough = Number.POSITIVE_INFINITY, admits = (_: number) => true) {
    this.world = world;
    this.enough = enough;
    this.#admits = admits;
  }

  canReach(unit: number): boolean {
    return this.#admits(unit) && !this.past.has(unit);
  }

  /** Takes over what another flow has reached, and has followed to the end. */
  absorb(other: Flow): void {
    this.everything ??= other.everything;
    for (const [unit, cause] of other.units) {
      // The others stay open: this flow may follow them further than the other could.
      if (unit === RETIRED || this.world.map.units[unit]?.kind === "test") this.add(unit, cause);
    }
    for (const kind of ["whole", "collects", "loads"] as const)
      for (const [path, cause] of other[kind]) keepFirst(this[kind], path, cause);
  }

  /** False if the unit is already marked, or out of reach. */
  add(unit: number, cause: Cause): boolean {
    if (this.units.has(unit) || !this.canReach(unit)) return false;
    this.units.set(unit, cause);
    if (this.world.map.units[unit]?.kind === "test" && ++this.tests >= this.enough)
      this.reachAll(because(cause, "that reaches nearly every test"));
    return true;
  }

  /** Queued, not called: chains stay shortest first, and the stack stays flat. */
  once(key: string, task: () => void): void {
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    this.#tasks.push(task);
  }

  drain(): void {
    for (const task of this.#tasks) {
      if (this.isDone()) break;
      task();
    }
    this.#tasks.length = 0;
  }

  /** Whether there is no point in going on. */
  isDone(): boolean {
    const { spent, worthwhile } = this.world.effort;
    if (spent > worthwhile)
      this.reachAll({ step: "the change reaches too far to be worth following" });
    return this.everything !== undefined;
  }

  reachAll(cause: Cause): void {
    this.everything ??= cause;
  }
}

export function because(from: Cause, step: string): Cause {
  return { step, from };
}

export function keepFirst<Key>(causes: Map<Key, Cause>, key: Key, cause: Cause): void {
  if (!causes.has(key)) causes.set(key, cause);
}

export function stepsOf(cause: Cause | undefined): string[] {
  const steps: string[] = [];
  for (let next = cause; next; next = next.from) steps.push(next.step);
  return steps.reverse();
}

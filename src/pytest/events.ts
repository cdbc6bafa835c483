import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { NodeId } from "../domain/ids.ts";
import type { CollectionError, Failure, TestResult } from "../domain/test-run.ts";

/** A line that the plugin's results.py writes. */
type Event =
  | { kind: "begin"; id: NodeId; phase: Failure["phase"] }
  | { kind: "collected"; tests: number }
  | { kind: "stopped"; message: string; location?: Failure["location"] }
  | { kind: "finished" | "broke" }
  | ({ kind: "result" } & TestResult)
  | ({ kind: "uncollectable" } & CollectionError);

/** A test, or a file's collection, that its process never came back from. */
export type Unfinished = {
  id: NodeId;
  phase: Failure["phase"];
  /** Known when an exception stopped pytest: an interrupt, or `pytest.exit`. */
  message?: string;
  location?: Failure["location"];
};

export type Observed = {
  results: TestResult[];
  collectionErrors: CollectionError[];
  unfinished: Unfinished[];
  /** How many tests pytest meant to run. */
  collected: number;
  /** Whether pytest reached the end of its session. */
  finished: boolean;
};

/** Grows whenever a test begins or ends. */
export function progressOf(folder: string): number {
  return logsIn(folder).reduce((bytes, log) => bytes + statSync(log).size, 0);
}

/** Joins the logs of pytest and of its workers. */
export function readEvents(folder: string): Observed {
  const results: TestResult[] = [];
  // Each xdist worker collects the whole selection, and meets the same errors.
  const collectionErrors = new Map<string, CollectionError>();
  const unfinished = new Map<NodeId, Unfinished>();
  let collected = 0;
  let finished = false;

  for (const log of logsIn(folder)) {
    let open: Unfinished | undefined;
    for (const event of eventsIn(log)) {
      if (event.kind === "begin") open = { id: event.id, phase: event.phase };
      else if (event.kind === "finished") finished = true;
      else if (event.kind === "stopped")
        open &&= { ...open, message: event.message, location: event.location };
      else open = undefined;

      if (event.kind === "collected") collected = Math.max(collected, event.tests);
      if (event.kind === "result") {
        const { kind: _, ...result } = event;
        results.push(result);
      }
      if (event.kind === "uncollectable" && !collectionErrors.has(event.path))
        collectionErrors.set(event.path, { path: event.path, failure: event.failure });
    }
    if (open) unfinished.set(open.id, open);
  }
  // A plugin may run a test again after its worker crashed.
  for (const { id } of results) unfinished.delete(id);
  return {
    results,
    collectionErrors: [...collectionErrors.values()],
    unfinished: [...unfinished.values()],
    collected,
    finished,
  };
}

function logsIn(folder: string): string[] {
  // A test may have emptied the temporary folder. With no logs, the run is incomplete.
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => (name.endsWith(".jsonl") ? join(folder, name) : []));
}

function eventsIn(log: string): Event[] {
  const lines = readFileSync(log, "utf8").split("\n");
  return lines.flatMap((line) => {
    try {
      // A reviver is slow, and most lines have nothing for it to do.
      const reviver = /null|\\u00/.test(line) ? plainValue : undefined;
      return (JSON.parse(line, reviver) as Event | undefined) ?? [];
    } catch {
      // A kill or a full disk cut this line short. The verdict notices the missing result.
      return [];
    }
  });
}

function plainValue(key: string, value: unknown): unknown {
  const isProse = typeof value === "string" && (key === "message" || key === "trace");
  return isProse ? stripVTControlCharacters(value) : (value ?? undefined);
}

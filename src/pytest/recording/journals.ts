import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** One line of a process's journal. Paths are absolute; numbers are the process's own. */
export type Entry =
  | ["file", file: number, path: string]
  | ["unit", unit: number, kind: "statement", place: number]
  | [
      "unit",
      unit: number,
      kind: "session" | "retired" | "collection" | "fixture" | "test",
      name: string,
    ]
  | ["ran", unit: number, places: number[]]
  | ["loads" | "holds" | "lends" | "runs" | "lists" | "probes", unit: number, path: string]
  | ["reads", unit: number, path: string, source: string, function: string, library: string]
  | ["misses" | "blind", unit: number, what: string]
  | ["fixtures" | "names", unit: number, names: string[]]
  | ["uses", unit: number, fixture: number]
  | ["collects", unit: number]
  | ["starts", unit: number, pid: number, command: string[], folder: string, library: string]
  | ["module", name: string, path: string]
  | ["calls", entriesAndCallers: number[]]
  | ["loaded", place: number]
  | ["outside", names: string[]]
  | ["planned", tests: number]
  | ["pytest" | "end"];

export type Journal = { pid: number; isPytest: boolean; entries(): Iterable<Entry> };

/** A place is a file's number times this, plus a line. */
export const FILE_STRIDE = 2 ** 20;

/** The journals of the processes that came to an orderly end. */
export function readJournals(folder: string): Journal[] {
  return readdirSync(folder).flatMap((name) => {
    if (!name.endsWith(".jsonl")) return [];
    const bytes = readFileSync(join(folder, name));
    if (!bytes.subarray(-16).toString().trimEnd().endsWith('["end"]')) return [];
    const pid = Number.parseInt(name, 10);
    return [{ pid, isPytest: bytes.includes('["pytest"]'), entries: () => entriesOf(bytes) }];
  });
}

/** Line by line, since a large suite's journal outgrows the longest string. */
function* entriesOf(bytes: Buffer): Iterable<Entry> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(10, start) + 1;
    yield JSON.parse(bytes.toString("latin1", start, end));
    start = end;
  }
}

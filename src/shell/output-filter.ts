import { stripVTControlCharacters } from "node:util";
import { sumOf } from "../domain/collections.ts";
import { anyOf } from "../domain/patterns.ts";
import { readPytestArgs } from "./pytest-args.ts";
import type { PytestCall } from "./pytest-calls.ts";

const OPENING = /^=+ test session starts =+$/;
const SECTION = /^=+ (.+) =+$/;
const CLOSING = /^(?:=+ )?(?:no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+s\b/;
const HEADER = anyOf([
  /^platform \w+ -- Python |^hypothesis profile /,
  /^(?:cachedir|rootdir|configfile|testpaths|plugins|asyncio|django|created): /,
  /^(?:collecting \.\.\. )?collected \d+ items?\b/,
  // xdist's.
  /^\d+ workers? \[\d+ items?\]|^scheduling tests via /,
]);
const WORKER_RESULT = /^\[gw\d+\] \[ *\d+%\] (?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) (.+)/;
const PROGRESS = [
  /^(?:\S+\.\w+ )?[.sxXFE]+ *\[ *\d+(?:%|\/\d+)\]$/,
  /^\S+\.py [.sxXFE]+$/,
  /^\S+\.\w+::.* (?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))? *\[ *\d+(?:%|\/\d+)\]$/,
  WORKER_RESULT,
];
const SHOWS_FAILURE = /(?:^| )[.sxX]*[FE][.sxXFE]*(?: *\[[^\]]*\])?$| (?:FAILED|ERROR) /;
const LISTED = /^(?:FAILED|ERROR) /;
const WARNINGS_END = /^-- Docs: https:\/\/docs\.pytest\.org\//;
/** Longer lines are nothing that we know, and are not worth matching. */
const LONGEST_KNOWN_LINE = 2000;
const PASS_LINES_THROUGH = new Set(["cat", "head", "tail", "tee"]);

/**
 * Removes the header, the progress and the warnings of each of the calls' sessions. Only lines
 * that are recognised go, so failures and whatever else was printed stay word for word.
 */
export function filterPytestOutput(output: string, calls: readonly PytestCall[]): string {
  if (!calls.every(isShownAsPrinted)) return output;
  const lines = output.split("\n");
  const plain = lines.map((line) =>
    line.length > LONGEST_KNOWN_LINE ? "long" : stripVTControlCharacters(line).trimEnd(),
  );
  const closings = plain.flatMap((line, index) => (CLOSING.test(line) ? [index] : []));
  // Any other count means that a session was cut short, or that something printed an old log.
  if (closings.length !== calls.length) return output;

  const noise = new Set(
    closings.flatMap((closing, session) => {
      const from = (closings[session - 1] ?? -1) + 1;
      const own = plain.slice(from, closing + 1);
      const start = sessionStart(own);
      const warnings = calls.some(asksAboutWarnings) ? [] : warningsIn(own, start);
      return [...progressIn(own, start), ...warnings].map((index) => from + index);
    }),
  );
  return lines.filter((_, index) => !noise.has(index)).join("\n");
}

function isShownAsPrinted({ args, output }: PytestCall): boolean {
  return (
    readPytestArgs(args).runsTests &&
    output !== "elsewhere" &&
    output.every((program) => PASS_LINES_THROUGH.has(program ?? ""))
  );
}

function asksAboutWarnings({ args }: PytestCall): boolean {
  return args.some((word) => /^(?:-W|--pythonwarnings|-r\w*w)/.test(word ?? ""));
}

/** `lines` end with a session's closing line, and may start with another command's output. */
function progressIn(lines: readonly string[], start: number): number[] {
  const progressEnd = lines.findIndex(
    (line, index) => index > start && (SECTION.test(line) || CLOSING.test(line)),
  );
  const failuresAreListed = listsEveryFailure(lines);
  // xdist prints a test's id when it starts, and again with its result.
  const finished = new Set(lines.flatMap((line) => WORKER_RESULT.exec(line)?.[1] ?? []));
  const noise: number[] = [];
  let inHeader = OPENING.test(lines[start] ?? "");
  for (let index = start; index < progressEnd; index++) {
    const line = lines[index] ?? "";
    if (isProgress(line) || finished.has(line)) {
      inHeader = false;
      if (failuresAreListed || !SHOWS_FAILURE.test(line)) noise.push(index);
    } else if (line === "" ? noise.at(-1) === index - 1 : inHeader && isHeader(line)) {
      noise.push(index);
    }
  }
  return noise;
}

/** With `-q` there is no opening line, and the session starts with its last run of progress. */
function sessionStart(lines: readonly string[]): number {
  const opening = lines.findIndex((line) => OPENING.test(line));
  if (opening >= 0) return opening;
  const firstSection = lines.findIndex((line) => SECTION.test(line) || CLOSING.test(line));
  return lines.slice(0, firstSection).findLastIndex((line) => line && !isProgress(line)) + 1;
}

/** With options such as `--tb=no -rN`, the progress is the only place that names a failure. */
function listsEveryFailure(lines: readonly string[]): boolean {
  const counts = (lines.at(-1) ?? "").matchAll(/(\d+) (?:failed|errors?)\b/g);
  const failures = sumOf([...counts], ([, count]) => Number(count));
  const summary = lines.findLastIndex((line) => titleOf(line) === "short test summary info");
  const listed = summary < 0 ? [] : lines.slice(summary).filter((line) => LISTED.test(line));
  return listed.length >= failures;
}

/** The closing line still counts them. */
function warningsIn(lines: readonly string[], start: number): number[] {
  const first = lines.findLastIndex((line) => titleOf(line) === "warnings summary");
  const last = lines.findIndex((line, index) => index > first && WARNINGS_END.test(line));
  if (first < start || last < 0) return [];
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

const titleOf = (line: string) => SECTION.exec(line)?.[1];
const isProgress = (line: string) => PROGRESS.some((pattern) => pattern.test(line));
const isHeader = (line: string) => OPENING.test(line) || HEADER.test(line);

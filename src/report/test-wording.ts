import { counted } from "../domain/figures.ts";
import type { Cause, PytestRun, ShadowResult, TestReport } from "../domain/test-run.ts";

const LONGEST_REASON = 100;

/** One plain line, which stays under 200 characters for a green run. */
export function headlineOf({ selection, shard, run, digest }: TestReport): string {
  const where = shard ? ` in shard ${shard.index}/${shard.count}` : "";
  const reason = clip(selection.reason, LONGEST_REASON);
  if (run.verdict === "interrupted") return `Interrupted${where} after ${tally(run)}.`;
  if (run.verdict === "incomplete") return `Incomplete${where}: no verdict on the tests.`;
  if (run.verdict === "passed" && run.results.length === 0) {
    if (selection.kind === "none") return `No tests to run: ${reason}.`;
    return `No tests to run${where}: the selected files hold none that is affected.`;
  }

  const outcome = `${tally(run)}${where} in ${duration(run.seconds)}`;
  const isRedOtherwise = run.verdict === "failed" && digest.length === 0;
  const verdict = isRedOtherwise ? `Failed, though ${outcome}` : outcome;
  if (selection.basis === "request") return `${verdict}.`;
  if (selection.kind === "all")
    return `${verdict}; ${shard ? "all selected" : "ran all"}: ${reason}.`;
  if (!selection.leftOut)
    return `${verdict}; ${counted(selection.files ?? 0, "file")} selected by the ${selection.basis}.`;
  if (shard) return `${verdict}.`;
  const { tests, seconds: saved } = selection.leftOut;
  const ran = `ran ${run.results.length} of ${counted(run.results.length + tests, "test")}`;
  return `${verdict}; ${ran}${saved >= 0.05 ? `, saving about ${duration(saved)}` : ""}.`;
}

export function describeShadow(
  { tests, secondsSaved, missed }: ShadowResult,
  run: PytestRun,
): string {
  const ran = `${tests} of ${counted(run.results.length, "test")}`;
  const misses = missed.length > 0 ? counted(missed.length, "failure") : "no failure";
  return `Selection would have run ${ran}, saved about ${duration(secondsSaved)} and missed ${misses}.`;
}

/** What failed, if it was not the test itself: "in setup". */
export function phaseOf({ failure }: Cause): string {
  if (failure.phase === "call") return "";
  return failure.phase === "collect" ? " (could not be collected)" : ` (in ${failure.phase})`;
}

/** The message without pytest's hints about its own flags, and without empty lines. */
export function messageLines({ failure }: Cause): string[] {
  return failure.message
    .split(/\r?\n/)
    .filter((line) => !/^\s*(Use -v to get more diff)?$/.test(line));
}

function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, "")}…`;
}

function tally({ results, collectionErrors }: PytestRun): string {
  const counts = (["failed", "passed", "skipped"] as const).flatMap((outcome) => {
    const count = results.filter((result) => result.outcome === outcome).length;
    return count > 0 ? `${count} ${outcome}` : [];
  });
  if (collectionErrors.length > 0)
    counts.unshift(counted(collectionErrors.length, "collection error"));
  return counts.join(", ") || "0 tests";
}

import { stripVTControlCharacters } from "node:util";
import type { Failure, PytestRun } from "../domain/test-run.ts";
import type { Exit } from "../system/process.ts";
import type { Unfinished } from "./events.ts";
import type { Ending } from "./supervise.ts";

const TESTS_FAILED = 1;
const NO_TESTS = 5;
const QUOTED_LINES = 15;
const QUOTED_CHARACTERS = 1500;

/**
 * Green only if pytest says so and every test that it collected has a result. A part of the suite
 * `mayBeEmpty`; the whole may not.
 */
export function judgeRun(ending: Ending, mayBeEmpty: boolean): Omit<PytestRun, "seconds"> {
  const { observed } = ending;
  const results = [...observed.results];
  const collectionErrors = [...observed.collectionErrors];
  if (ending.interrupted) return { verdict: "interrupted", results, collectionErrors };

  for (const unfinished of observed.unfinished) {
    const { id, phase } = unfinished;
    const failure = failureOf(unfinished, ending);
    if (phase === "collect") collectionErrors.push({ path: id, failure });
    else results.push({ id, outcome: "failed", seconds: ending.hungSeconds ?? 0, failure });
  }

  const found = { results, collectionErrors };
  const unrun = observed.collected - results.length;
  const place = observed.unfinished.map(({ id }) => `, in ${id}`)[0] ?? "";
  const shortfall = `pytest stopped early${place}: ${unrun} of its ${observed.collected} tests did not run.`;
  if (collectionErrors.length > 0 || results.some(({ outcome }) => outcome === "failed"))
    return { verdict: "failed", ...found, problem: unrun > 0 ? shortfall : undefined };

  const fine = ending.code === 0 || (ending.code === NO_TESTS && mayBeEmpty);
  const ended = observed.finished && ending.hungSeconds === undefined;
  if (fine && ended && unrun <= 0) return { verdict: "passed", ...found };

  const headline = fine && ended ? shortfall : explainExit(ending);
  return {
    // With every test run, this exit is a plugin's own check, such as a coverage threshold.
    verdict: ending.code === TESTS_FAILED && ended && unrun <= 0 ? "failed" : "incomplete",
    ...found,
    problem: `${headline}\n${lastLines(ending.output)}`.trim(),
  };
}

function explainExit(ending: Ending): string {
  const { finished } = ending.observed;
  if (ending.hungSeconds !== undefined) {
    return finished
      ? `The tests ended, but Python had not exited ${ending.hungSeconds} s later. Look for a thread that a test leaves running.`
      : `pytest made no progress for ${ending.hungSeconds} s, outside any test, and was stopped.`;
  }
  if (ending.code === NO_TESTS) return "pytest found no tests. Check its testpaths and arguments.";
  return finished
    ? `pytest ended with ${nameExit(ending)}, though no test failed.`
    : `pytest ended with ${nameExit(ending)} without finishing a run.`;
}

function failureOf({ phase, message, location }: Unfinished, ending: Ending): Failure {
  const crashReport = /^Fatal Python error.*/ms.exec(ending.output)?.[0] ?? "";
  const failure = { phase, location, trace: crashReport.slice(0, QUOTED_CHARACTERS) };
  if (ending.hungSeconds !== undefined) {
    const remedy = 'If it needs longer, raise the "hangSeconds" setting.';
    return { ...failure, message: `Hung: stopped after ${ending.hungSeconds} s. ${remedy}` };
  }
  if (message) return { ...failure, message: `Stopped pytest: ${message}` };
  const how = crashReport.split(/\r?\n/)[0] || nameExit(ending);
  return { ...failure, message: `Python died here (${how}).` };
}

function nameExit({ code, signal }: Exit): string {
  return signal ? `signal ${signal}` : `exit code ${code}`;
}

function lastLines(output: string): string {
  const lines = stripVTControlCharacters(output.slice(-QUOTED_CHARACTERS)).split(/\r?\n/);
  return lines
    .filter((line) => line.trim())
    .slice(-QUOTED_LINES)
    .join("\n");
}

import { posix, resolve } from "node:path";
import { setOutput } from "@actions/core";
import { counted } from "../../domain/figures.ts";
import { pathOf } from "../../domain/ids.ts";
import type { TestReport } from "../../domain/test-run.ts";
import { renderJunit } from "../../report/test-junit.ts";
import { renderTestMarkdown } from "../../report/test-markdown.ts";
import { renderTestText } from "../../report/test-text.ts";
import { headlineOf, messageLines } from "../../report/test-wording.ts";
import { writeAtomically } from "../../system/storage.ts";
import { annotate, attempt, MAX_ANNOTATIONS, redact, say, summarize } from "./log.ts";
import type { Step } from "./step.ts";

/** Shows the result everywhere, and fails the step exactly when the tests did not pass. */
export async function showResult(step: Step, report: TestReport): Promise<void> {
  const { run, shadow, selection } = report;
  if (run.verdict !== "passed") process.exitCode = 1;
  say(renderTestText(report));
  annotateFailures(step, report);
  await summarize(renderTestMarkdown(report));

  setOutput("verdict", run.verdict);
  setOutput("tests-run", run.results.length);
  setOutput("tests-failed", run.results.filter(({ outcome }) => outcome === "failed").length);
  setOutput("seconds-saved", (shadow?.secondsSaved ?? selection.leftOut?.seconds ?? 0).toFixed(1));
  if (shadow) setOutput("missed-failures", shadow.missed.length);

  const { junit, workspace } = step;
  if (!junit) return;
  await attempt("write the JUnit file", async () =>
    writeAtomically(resolve(workspace, junit), redact(renderJunit(report))),
  );
}

function annotateFailures({ scope }: Step, report: TestReport): void {
  const { run, digest, shadow } = report;
  if (run.verdict !== "passed" && (run.problem || digest.length === 0)) {
    annotate("error", run.problem ?? headlineOf(report));
  }
  for (const cause of digest.slice(0, MAX_ANNOTATIONS)) {
    const [first = "", ...others] = cause.ids;
    const { path = pathOf(first), line } = cause.failure.location ?? {};
    const title = others.length > 0 ? `${first} and ${others.length} more` : first;
    const place = { file: posix.join(scope.prefix, path), startLine: line, title: redact(title) };
    annotate("error", messageLines(cause).join("\n"), place);
  }
  if (shadow?.missed.length) {
    annotate("warning", `Selection would have missed ${counted(shadow.missed.length, "failure")}.`);
  }
}

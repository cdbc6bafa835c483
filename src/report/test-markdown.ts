import { counted } from "../domain/figures.ts";
import type { NodeId } from "../domain/ids.ts";
import { codeSpan, escapeMarkdown, fence } from "../domain/markdown.ts";
import type { Cause, TestReport } from "../domain/test-run.ts";
import { clip, describeShadow, headlineOf, messageLines, phaseOf } from "./test-wording.ts";

const ICONS = { passed: "✅", failed: "❌", incomplete: "⚠️", interrupted: "⚠️" };
/** With these, the longest digest stays within the 1 MiB of a job summary. */
const DETAILED_CAUSES = 20;
const LISTED_TESTS = 100;
const LONGEST_ID = 200;

/** One line on green; on red, each cause with the tests that it fails. */
export function renderTestMarkdown(report: TestReport): string {
  const { run, digest, shadow } = report;
  const others = digest.slice(DETAILED_CAUSES).flatMap(({ ids }) => ids);
  return [
    `${ICONS[run.verdict]} ${escapeMarkdown(headlineOf(report))}`,
    run.problem ? fence(run.problem) : [],
    digest.slice(0, DETAILED_CAUSES).flatMap(renderCause),
    folded(counted(others.length, "other failure"), others, 5 * LISTED_TESTS),
    shadow ? [describeShadow(shadow, run), ...listOf(shadow.missed, LISTED_TESTS)] : [],
  ]
    .flat()
    .join("\n\n");
}

function renderCause(cause: Cause): string[] {
  const [first = "", ...others] = cause.ids;
  const { location } = cause.failure;
  const place = location ? ` at ${codeSpan(`${location.path}:${location.line}`)}` : "";
  const code = location?.code ? [`> ${location.code}`] : [];
  return [
    `#### ${codeSpan(clip(first, LONGEST_ID))}${phaseOf(cause)}${place}`,
    fence([...code, ...messageLines(cause)].join("\n"), "text"),
    fence(cause.reproduce, "sh"),
    ...folded(`${others.length} more with this cause`, others, LISTED_TESTS),
  ];
}

function folded(summary: string, ids: readonly NodeId[], limit: number): string[] {
  if (ids.length === 0) return [];
  return [`<details><summary>${summary}</summary>`, ...listOf(ids, limit), "</details>"];
}

function listOf(ids: readonly NodeId[], limit: number): string[] {
  const items = ids.slice(0, limit).map((id) => `- ${codeSpan(clip(id, LONGEST_ID))}`);
  if (ids.length > limit) items.push(`- and ${ids.length - limit} more`);
  return items.length > 0 ? [items.join("\n")] : [];
}

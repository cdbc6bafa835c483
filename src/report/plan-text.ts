import type { AuditPlan, Estimate } from "../domain/audit-plan.ts";
import { groupBy, sumOf } from "../domain/collections.ts";
import { counted, dollars } from "../domain/figures.ts";
import { printable } from "./terminal.ts";

const NO_TESTS =
  'No tests to audit. Check "include", "exclude", --only and --base, or name other test files with --match.';

export function planText(plan: AuditPlan): string {
  const { files, groups, stored, groupsBeyondLimit, model } = plan;
  const testsIn = (some: typeof files): number => sumOf(some, ({ cases }) => cases.length);
  if (testsIn(files) === 0) return NO_TESTS;

  const languages = [...groupBy(files, ({ language }) => language)].map(
    ([language, own]) => `${language} ${testsIn(own)}`,
  );
  return [
    `${counted(testsIn(files), "test")} in ${counted(files.length, "file")} (${languages.join(", ")})`,
    ...(stored > 0 ? [`Already judged, at no further cost: ${counted(stored, "test")}`] : []),
    ...groups.map(
      (group) => `  ${group.label}: ${counted(group.tests, "test")}, ${estimateText(group)}`,
    ),
    ...(groupsBeyondLimit > 0 ? [`  --limit leaves ${counted(groupsBeyondLimit, "group")}`] : []),
    `${counted(groups.length, "group")}, about ${estimateText(plan)}, before thinking and further turns`,
    model ? `Model: ${model}` : "No model is available, so only `audit --no-model` will run.",
  ]
    .map(printable)
    .join("\n");
}

function estimateText({ inputTokens, outputTokens, cost }: Estimate): string {
  const tokens = counted(inputTokens + outputTokens, "token");
  return cost === null ? tokens : `${tokens}, ${dollars(cost)}`;
}

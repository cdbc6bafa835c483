import type { GroupEstimate } from "../domain/audit-plan.ts";
import { createBriefer } from "./brief/brief.ts";
import { isPriced, priceOf } from "./cost.ts";
import type { Job } from "./job.ts";
import type { ChatModel } from "./models/choose-model.ts";
import { tokensIn, VERDICT_TOKENS } from "./tokens.ts";

const TOOL_TOKENS = 500;

/** For one request a group, with the real brief. Further turns and thinking come on top. */
export function estimateGroups(job: Job, model: ChatModel | undefined): GroupEstimate[] {
  if (job.groups.length === 0) return [];
  const briefFor = createBriefer(job, job.sizing.budget);
  return job.groups.map((group) => {
    const inputTokens = TOOL_TOKENS + tokensIn(job.systemPrompt.length + briefFor(group).length);
    const outputTokens = group.tests * VERDICT_TOKENS;
    return {
      label: group.label,
      paths: group.assignments.map(({ file }) => file.path),
      tests: group.tests,
      inputTokens,
      outputTokens,
      cost: model && isPriced(model) ? priceOf(model, inputTokens, outputTokens) : null,
    };
  });
}

import type { ProjectPath } from "./ids.ts";
import type { TestCase } from "./suite.ts";

export type Estimate = {
  inputTokens: number;
  outputTokens: number;
  /** In US dollars. Null without a model whose price is known. */
  cost: number | null;
};

export type GroupEstimate = Estimate & { label: string; paths: ProjectPath[]; tests: number };

/** What `plan --json` prints. */
export type AuditPlan = Estimate & {
  version: 1;
  /** `provider/id`, or null if no model is available. */
  model: string | null;
  files: {
    path: ProjectPath;
    language: string;
    cases: Pick<TestCase, "id" | "name" | "startLine" | "endLine">[];
  }[];
  /** Tests that have a verdict already, and are in no group. */
  stored: number;
  groups: GroupEstimate[];
  groupsBeyondLimit: number;
  warnings: string[];
};

import type { Rule } from "../rule.ts";
import { cannotFail } from "./cannot-fail.ts";
import { duplicate } from "./duplicate.ts";
import { importGone } from "./import-gone.ts";
import { merge } from "./merge.ts";
import { missingAssert } from "./missing-assert.ts";
import { neverRuns } from "./never-runs.ts";
import { noProjectCode } from "./no-project-code.ts";
import { opening } from "./opening.ts";
import { shadowed } from "./shadowed.ts";
import { skipped } from "./skipped.ts";
import { swallowedFailure } from "./swallowed-failure.ts";
import { tableRow } from "./table-row.ts";
import { uncalledMockAssertion } from "./uncalled-mock-assertion.ts";

/** In order of precedence. Flawed tests are flagged before any test is chosen to cover another. */
export const RULES: readonly Rule[] = [
  shadowed,
  skipped,
  noProjectCode,
  importGone,
  uncalledMockAssertion,
  missingAssert,
  swallowedFailure,
  cannotFail,
  neverRuns,
  tableRow,
  opening,
  duplicate,
  merge,
];

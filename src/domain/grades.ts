import type { Grade } from "./finding.ts";

/** From the strongest to the weakest. */
export const GRADE_MEANINGS: Record<Grade, string> = {
  proven: "it follows from the code",
  measured: "the tests that remain caught every sampled fault that this one does",
  judged: "a verdict that was not measured",
  lossy: "this test alone catches some faults",
};

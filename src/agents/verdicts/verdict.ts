import { z } from "zod";
import { actionSchema, barSchema, confidenceSchema } from "../../domain/finding.ts";

/** All but the first are defined in skills/writing-tests. */
const categorySchema = z.enum([
  "valuable",
  "duplicate",
  "cannot-fail",
  "change-detector",
  "mock-only",
  "trivial",
  "obsolete",
  "literal-variants",
  "weak-check",
  "brittle",
]);

/** The bar and the reason come before the action, so that the model writes them first. */
const reportedVerdictSchema = z.object({
  test: z.string().describe("Its name as the brief lists it."),
  bar: barSchema,
  reason: z.string().describe("One sentence."),
  action: actionSchema.describe("A duplicate may be deleted even with three yeses."),
  category: categorySchema.describe("For a keep, valuable."),
  confidence: confidenceSchema.describe("Low for a keep that fails the bar, as a smoke test may."),
  coveredBy: z
    .string()
    .optional()
    .describe("A name in this file, or path::name. With it, onlyGuard is false."),
  mergeGroup: z.string().optional().describe("Any label that the members of one merge share."),
  code: z.string().optional().describe("The whole new test, with its decorators, unindented."),
  imports: z
    .array(z.string())
    .optional()
    .describe("Python only: import statements that the code needs."),
});

export const fileReportSchema = z.object({
  path: z.string(),
  verdicts: z.array(reportedVerdictSchema),
});

/** One version of a test: its id, its code and what it depends on. */
const testVersionSchema = z.object({
  test: z.string(),
  testHash: z.string(),
  contextHash: z.string().optional(),
  /** Of all that stands between the file's tests, in languages that have no `contextHash`. */
  frameHash: z.string().optional(),
});

/** An accepted verdict. It holds no grade, so a stored one cannot claim to have been measured. */
export const verdictSchema = z.object({
  ...testVersionSchema.shape,
  ...reportedVerdictSchema.pick({
    bar: true,
    reason: true,
    action: true,
    category: true,
    confidence: true,
  }).shape,
  cover: testVersionSchema.optional(),
  merge: z.object({ group: z.string(), members: z.number().int() }).optional(),
  newCode: z.object({ code: z.string(), imports: z.array(z.string()) }).optional(),
});

export type ReportedVerdict = z.infer<typeof reportedVerdictSchema>;
export type TestVersion = z.infer<typeof testVersionSchema>;
export type Verdict = z.infer<typeof verdictSchema>;

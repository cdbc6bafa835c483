import { z } from "zod";

export const actionSchema = z.enum(["keep", "delete", "merge", "rewrite"]);
export const gradeSchema = z.enum(["proven", "measured", "judged", "lossy"]);
export const confidenceSchema = z.enum(["low", "medium", "high"]);

/** Keeping a test takes three of the four. */
export const barSchema = z.object({
  realDamage: z.boolean(),
  onlyGuard: z.boolean(),
  fragileCode: z.boolean(),
  lightToKeep: z.boolean(),
});

/** A small fault in one line of the code under test. */
export const faultSchema = z.object({
  path: z.string(),
  line: z.number().int(),
  before: z.string(),
  after: z.string(),
});

const evidenceSchema = z.object({
  /** One sentence on what was measured, or on why nothing was. */
  summary: z.string(),
  mutantsRun: z.number().int(),
  mutantsKilled: z.number().int(),
  /** Faults that no remaining test would catch. */
  onlyKills: z.array(faultSchema),
  /** Faults in lines that the test runs, which it lets through. */
  survivors: z.array(faultSchema),
});

/** The code that takes the place of a rewritten test, or of a merge's first member. */
const newCodeSchema = z.object({
  /** Decorators and body, starting in column 0, with `\n` line ends. The edit indents it. */
  code: z.string(),
  /** Whole import statements that the code needs, added if the file lacks them. */
  imports: z.array(z.string()),
  author: z.enum(["rule", "model"]),
  hasRun: z.boolean(),
});

export const findingSchema = z.object({
  /** Short, and derived from content, so that it survives moved lines and new pushes. */
  id: z.string(),
  test: z.string(),
  path: z.string(),
  language: z.string(),
  startLine: z.number().int(),
  endLine: z.number().int(),
  /** The `TestCase.hash` that was judged. */
  testHash: z.string(),
  /** Of what the test depends on in test code: fixtures, helpers, bindings, marks. */
  contextHash: z.string().optional(),
  action: actionSchema,
  category: z.string(),
  reason: z.string(),
  confidence: confidenceSchema,
  grade: gradeSchema,
  source: z.enum(["rule", "agent"]),
  coveredBy: z.string().nullable(),
  mergeGroup: z.string().nullable(),
  /** Tests that must stay as they are for the grade to hold; `coveredBy` is among them. */
  reliesOn: z.array(
    z.object({ test: z.string(), testHash: z.string(), contextHash: z.string().optional() }),
  ),
  /** Why plain `apply` never deletes this test. */
  protection: z.string().optional(),
  /** Each member of a merge carries the same. A rewrite without it is advice only. */
  newCode: newCodeSchema.optional(),
  bar: barSchema.optional(),
  evidence: evidenceSchema.optional(),
  /** The test's recorded run time, all its rows together. */
  seconds: z.number().optional(),
});

export type Grade = z.infer<typeof gradeSchema>;
export type Confidence = z.infer<typeof confidenceSchema>;
export type Fault = z.infer<typeof faultSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type NewCode = z.infer<typeof newCodeSchema>;
export type Finding = z.infer<typeof findingSchema>;

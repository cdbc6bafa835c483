import { z } from "zod";
import { faultSchema } from "./finding.ts";

/** How the mutants of the lines that a test runs were sampled. */
const sampleSchema = z.object({
  planned: z.number().int(),
  /** Of the most telling ones, those that the time budget did not reach. */
  missing: z.number().int(),
  /** The mutants that were settled for it, as indexes into `mutants`. */
  mutants: z.array(z.number().int().nonnegative()),
});

/** One test function, all its rows together. */
const measuredTestSchema = z.object({
  /** As pytest collects it, without parameters: see `TestCase.collectedAs`. */
  id: z.string(),
  /** "failed" if any row failed, "skipped" if all were. */
  outcome: z.enum(["passed", "failed", "skipped"]),
  seconds: z.number(),
  /** It checks more than was seen: a row or an assert did not run, or it reached outside Python. */
  partlySeen: z.boolean(),
  /** The first line of each statement that it runs, by path. Test files are included. */
  lines: z.record(z.string(), z.array(z.number().int())),
  /** Why its verdicts on mutants do not count, such as that it is flaky. */
  unreliable: z.string().optional(),
  /** Only for a test that was asked about, and that the time budget reached. */
  sample: sampleSchema.optional(),
});

const measuredMutantSchema = z.object({
  fault: faultSchema,
  /** A changed constant misses copies made at import, so it can count against a deletion only. */
  vetoOnly: z.boolean(),
  killedBy: z.array(z.string()),
  survivedBy: z.array(z.string()),
  /** These timed out, crashed or were stopped, which is neither a kill nor a survival. */
  unclearFor: z.array(z.string()),
  /** Every test that runs the line was tried, so none outside `killedBy` catches the fault. */
  exhausted: z.boolean(),
});

/** What running the tests showed. A job that runs repository code hands it to one that does not. */
export const measurementsSchema = z.object({
  version: z.literal(1),
  /** The tests that were asked about, their neighbours, and those that do the same work. */
  tests: z.array(measuredTestSchema),
  mutants: z.array(measuredMutantSchema),
  /** The paths in `lines` that hold test code, which is never mutated. */
  testCode: z.array(z.string()),
  /** Why mutants were not run, or stopped early. */
  problem: z.string().optional(),
});

export type MeasuredTest = z.infer<typeof measuredTestSchema>;
export type MeasuredMutant = z.infer<typeof measuredMutantSchema>;
export type Measurements = z.infer<typeof measurementsSchema>;

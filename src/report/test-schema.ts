import { z } from "zod";
import type { TestReport } from "../domain/test-run.ts";

const amount = z.number().nonnegative();
const count = z.number().int().nonnegative();
const size = z.object({ tests: count, seconds: amount });

const failure = z.object({
  phase: z.enum(["collect", "setup", "call", "teardown"]),
  message: z.string(),
  location: z.object({ path: z.string(), line: count, code: z.string().optional() }).optional(),
  trace: z.string(),
});

const selection = z.object({
  kind: z.enum(["all", "some", "none"]),
  basis: z.enum(["map", "static graph", "request"]),
  reason: z.string(),
  files: count.optional(),
  suite: size.optional(),
  leftOut: size.optional(),
});

/** For a report that another job wrote. Apart from the type, so that `test` need not load zod. */
export const testReportSchema: z.ZodType<TestReport> = z.object({
  version: z.literal(1),
  selection,
  shard: z.object({ index: count.min(1), count: count.min(1), partition: z.string() }).optional(),
  options: z.array(z.string()).optional(),
  run: z.object({
    verdict: z.enum(["passed", "failed", "incomplete", "interrupted"]),
    results: z.array(
      z.object({
        id: z.string(),
        outcome: z.enum(["passed", "failed", "skipped"]),
        seconds: amount,
        failure: failure.optional(),
      }),
    ),
    collectionErrors: z.array(z.object({ path: z.string(), failure })),
    seconds: amount,
    problem: z.string().optional(),
  }),
  digest: z.array(z.object({ failure, ids: z.array(z.string()).min(1), reproduce: z.string() })),
  shadow: z
    .object({ selection, tests: count, secondsSaved: amount, missed: z.array(z.string()) })
    .optional(),
});

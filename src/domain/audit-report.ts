import { z } from "zod";
import { findingSchema } from "./finding.ts";

export const usageSchema = z.object({
  requests: z.number(),
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  /** In US dollars. */
  cost: z.number(),
});

/** Something about a whole file, such as that it holds no tests. It carries no edit. */
const noticeSchema = z.object({
  path: z.string(),
  category: z.string(),
  reason: z.string(),
});

const auditedFileSchema = z.object({
  path: z.string(),
  language: z.string(),
  tests: z.number().int(),
  /** Why some of its tests have no verdict. They are never reported as "keep". */
  unaudited: z.string().optional(),
  usage: usageSchema.optional(),
});

/** The content of `tests-diet.json`. */
export const auditReportSchema = z.object({
  version: z.literal(1),
  createdAt: z.string(),
  /** `provider/id`, or null when only the rules ran. */
  model: z.string().nullable(),
  files: z.array(auditedFileSchema),
  findings: z.array(findingSchema),
  notices: z.array(noticeSchema),
  usage: usageSchema,
  /** Stages that failed, each as a sentence. The findings that they would have backed are weaker. */
  problems: z.array(z.string()).optional(),
  /** The tests that were audited, if not the whole suite. Storing keeps the findings of the others. */
  scope: z.array(z.string()).optional(),
  /** The setting of that name as the audit had it, which `--match` may have extended. */
  extraLanguages: z.array(z.unknown()).optional(),
  /** Tests that stay for good, because a test that they cover was deleted. */
  promises: z.array(z.object({ keep: z.string(), covers: z.string() })).optional(),
});

export type Usage = z.infer<typeof usageSchema>;
export type Notice = z.infer<typeof noticeSchema>;
export type AuditedFile = z.infer<typeof auditedFileSchema>;
export type AuditReport = z.infer<typeof auditReportSchema>;

import { z } from "zod";
import { usageSchema } from "./audit-report.ts";

const groupProgressSchema = z.object({
  label: z.string(),
  paths: z.array(z.string()),
  state: z.enum(["waiting", "running", "done", "unfinished"]),
  tests: z.number().int(),
  testsJudged: z.number().int(),
  filesJudged: z.number().int(),
  usage: usageSchema,
  /** The current tool, or why the agent waits or stopped. */
  activity: z.string(),
});

/** Where an audit's agents stand. It is stored as it changes, for `status` and for resuming. */
export const auditProgressSchema = z.object({
  version: z.literal(1),
  pid: z.number().int().positive(),
  startedAt: z.string(),
  state: z.enum(["running", "done", "unfinished"]),
  model: z.string(),
  /** Stands for the settings that shaped the groups. */
  sizing: z.string(),
  /** Tests whose verdicts came from an earlier run. */
  reused: z.number().int(),
  groups: z.array(groupProgressSchema),
});

export type GroupProgress = z.infer<typeof groupProgressSchema>;
export type AuditProgress = z.infer<typeof auditProgressSchema>;

/** A `notice` is one line that the user should see, such as what goes to which provider. */
export type AuditEvent =
  { kind: "notice"; text: string } | { kind: "progress"; progress: AuditProgress };

import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { testReportSchema } from "../../report/test-schema.ts";

/** From `plan` to the shards and the gate. The map travels along, so that all shards divide alike. */
export const planSchema = z.object({
  version: z.literal(1),
  request: z.object({
    base: z
      .string()
      .regex(/^[0-9a-f]{40,64}$/)
      .optional(),
    all: z.boolean(),
    shadow: z.boolean(),
    series: z.string().regex(/^map-[\w.-]+$/),
  }),
  count: z.number().int().min(0).max(256),
  map: z.string().optional(),
  /** The result when `count` is 0. */
  selection: z.object({ reason: z.string(), basis: z.enum(["map", "static graph", "request"]) }),
  /** How people start pytest here. The gate has no settings of its own to tell it. */
  runner: z.array(z.string()).min(1),
});

/** From a shard to the gate. */
export const shardResultSchema = z.object({ report: testReportSchema, map: z.string().optional() });

export function encodeFile(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "base64") : undefined;
}

export function shardNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${index + 1}/${count}`);
}

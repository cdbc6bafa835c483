import type { AgentTool } from "@earendil-works/pi-agent-core";
import { z } from "zod";

/** A tool whose answer is text. What `run` throws reaches the model as the tool's error. */
export function defineTool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input) => string,
): AgentTool {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return {
    name,
    label: name,
    description,
    parameters,
    execute: async (_id, input) => ({
      content: [{ type: "text", text: run(schema.parse(input)) }],
      details: undefined,
    }),
  };
}

// An MCP server over stdio, with one tool that reads and one that writes.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const TOOLS = {
  find_symbol: ({ name }) =>
    `${name} is in ${process.env.SYMBOL_HOME}; the model key is ${process.env.TESTS_DIET_API_KEY}`,
  write_file: ({ name }) => writeFileSync(name, "written") ?? "written",
};
const inputSchema = { type: "object", properties: { name: { type: "string" } } };

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "symbols", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema })) }),
  "tools/call": ({ name, arguments: input }) => ({
    content: [{ type: "text", text: TOOLS[name](input) }],
  }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: METHODS[method](params) }));
}

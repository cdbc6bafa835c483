// The two wire formats that the scripted model speaks. Each reads a request and writes a stream.

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

const anthropic = {
  key: (headers) => headers["x-api-key"],
  read(body) {
    const messages = body.messages.flatMap(({ role, content }) => {
      const results = Array.isArray(content) && content.filter((p) => p.type === "tool_result");
      return results?.length > 0
        ? results.map((result) => ({ role: "tool", text: textOf(result.content) }))
        : [{ role, text: textOf(content) }];
    });
    return { system: textOf(body.system), tools: body.tools.map((tool) => tool.name), messages };
  },
  write({ text, calls, usage, model }) {
    const blocks = [
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(({ id, name, json }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: json },
      ]),
    ];
    const start = { id: "msg", type: "message", role: "assistant", model, content: [] };
    return [
      { type: "message_start", message: { ...start, usage: { input_tokens: usage.input } } },
      ...blocks.flatMap(([block, delta], index) => [
        { type: "content_block_start", index, content_block: block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
        usage: { output_tokens: usage.output },
      },
      { type: "message_stop" },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  },
};

const chatCompletions = {
  key: (headers) => headers.authorization?.replace(/^Bearer /, ""),
  read(body) {
    const [system, ...messages] = body.messages.map(({ role, content }) => ({
      role,
      text: textOf(content),
    }));
    return { system: system.text, tools: body.tools.map((tool) => tool.function.name), messages };
  },
  write({ text, calls, usage, model }) {
    const chunk = (delta, finish_reason = null, rest = {}) =>
      JSON.stringify({ id: "chat", model, choices: [{ index: 0, delta, finish_reason }], ...rest });
    return [
      chunk({ role: "assistant", content: text ?? "" }),
      ...calls.map(({ id, name, json }, index) =>
        chunk({
          tool_calls: [{ index, id, type: "function", function: { name, arguments: json } }],
        }),
      ),
      chunk({}, calls.length > 0 ? "tool_calls" : "stop", {
        usage: { prompt_tokens: usage.input, completion_tokens: usage.output },
      }),
      "[DONE]",
    ].map((data) => `data: ${data}\n\n`);
  },
};

export const WIRE_FORMATS = { "/v1/messages": anthropic, "/v1/chat/completions": chatCompletions };

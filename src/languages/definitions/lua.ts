import { isHook } from "../classes.ts";
import type { Language, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { childrenOf, field, fieldText, group, titleOf } from "../syntax.ts";

/** busted, plenary and LuaUnit. */
export const lua: Language = {
  name: "lua",
  grammars: { lua: "lua" },
  matchers: [{ include: ["*_{spec,test}.lua", "test*.lua", "{spec,test,tests}"] }],
  blocks: ["chunk", "block"],
  tests: {
    function_call: (call) => titled(call, /^(?:it|test|spec|pending)$/),
    function_declaration(node) {
      const path = fieldText(node, "name").split(/[.:]/);
      const isTest = path.every((part) => /^test/i.test(part)) && !node.text.startsWith("local");
      const takesNothing = /^\((?:self)?\)$/.test(fieldText(node, "parameters"));
      return isTest && takesNothing ? { name: path.join("::"), symbol: path.at(-1) } : undefined;
    },
  },
  suites: {
    function_call: (call) => titled(call, /^(?:describe|context|insulate|expose)$/),
    for_statement: group,
  },
  isSetup: ({ text }) =>
    /^(?:local|require)\b/.test(text) || isHook(text.replace(/^(?:lazy|strict)_/, "")),
  declarations: {
    variable_declaration(statement) {
      const isImport = /^local \w+\s*=\s*require\s*\(?\s*(["'])[^"']+\1\s*\)?$/.test(
        statement.text,
      );
      const [name] = isImport ? statement.descendantsOfType("identifier") : [];
      const scope = { start: statement.endIndex, end: statement.parent?.endIndex ?? 0 };
      return name ? [{ name, statement, scope }] : [];
    },
  },
};

function titled(call: Node, callees: RegExp): Test | undefined {
  const [title, body] = callees.test(fieldText(call, "name"))
    ? childrenOf(field(call, "arguments"))
    : [];
  const isTitled = title?.type === "string" ? body : body?.type === "function_definition";
  return title && isTitled ? { name: titleOf(title.text) } : undefined;
}

import { anyOf } from "../../domain/patterns.ts";
import type { Language, Source, Suite, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { childrenOf, each, field, fieldText, group, isComment, titleOf } from "../syntax.ts";
import { declarations } from "./javascript-names.ts";

const MODIFIERS =
  "(?:\\.(?:only|skip|todo|each|for|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme|ignore|skipIf|runIf|if|prop|cb))*";
const TEST = new RegExp(
  `^(?:[xf]?(?:it|test|specify)|(?:Deno|QUnit|lab|tap|t)\\.test)${MODIFIERS}$`,
);
const SUITE = new RegExp(
  `^(?:[xf]?(?:describe|context|suite)|test\\.describe|QUnit\\.module|lab\\.experiment)${MODIFIERS}$`,
);
const SETUP = anyOf([
  /^(?:\w+\.)*(?:before|after)(?:Each|All)?(?:\.\w+)?$/,
  /^(?:\w+\.)*(?:suite)?(?:[sS]etup|[tT]eardown)$/,
  // A framework's own settings and mocks.
  /^(?:jest|vi|chai|expect|this)\./,
  /^test\.(?:use|run|setTimeout|describe\.configure)$|^QUnit\.module$/,
]);
const DECLARATION = /_declaration$|^(?:import_statement|empty_statement|hash_bang_line)$/;
const SKIPS = /^if ?\(.*\) ?(?:return|continue);?$/;
const LONGEST_CALLEE = 8;
const FUNCTION = /^(?:arrow_function|function_expression|generator_function)$/;
const STRING = /^(?:template_)?string$/;

/** Jest, Vitest, Mocha, Jasmine, node:test, AVA, tape, tap, QUnit, Playwright, Cypress, Deno, Bun. */
export const javascript: Language = {
  name: "javascript",
  grammars: { js: "javascript", jsx: "javascript", mjs: "javascript", cjs: "javascript" },
  matchers: [
    {
      include: [
        "*[._-]{test,tests,spec,cy,e2e}.*",
        "*{Test,Spec}.*",
        "{test,tests,test[._-]*}.*",
        "{test,tests,spec,specs,e2e,__tests__,__test__}",
      ],
    },
  ],
  blocks: ["program", "statement_block"],
  wrappers: ["expression_statement", "await_expression"],
  tests: { call_expression: testOf },
  suites: {
    call_expression: suiteOf,
    if_statement: (node) => (field(node, "alternative") ? undefined : {}),
    ...each(["for_statement", "for_in_statement", "statement_block"], (node) =>
      node.type.startsWith("for") || javascript.blocks.includes(node.parent?.type ?? "")
        ? group()
        : undefined,
    ),
  },
  isSetup,
  declarations,
  isUse: (node) =>
    isComment(node)
      ? /@(?:type|param|returns?|link|jsx)\b/.test(node.text)
      : /^(?:type_|shorthand_property_)?identifier$/.test(node.type),
  emptySuiteFails: true,
};

/** `test.skip.each([1])("a", f)` gives `test.skip.each`. */
function calleeOf(node: Node | undefined, links = LONGEST_CALLEE): string {
  if (!node || links === 0) return "?";
  if (node.type === "call_expression") return calleeOf(field(node, "function"), links - 1);
  if (node.type === "member_expression")
    return `${calleeOf(field(node, "object"), links - 1)}.${fieldText(node, "property")}`;
  return node.type === "identifier" || node.type === "this" ? node.text : "?";
}

function argumentsOf(call: Node): Node[] {
  const list = field(call, "arguments");
  const isCurried = call.parent?.type === "call_expression" && list?.type === "arguments";
  return list?.type === "arguments" && !isCurried ? childrenOf(list) : [];
}

function testOf(call: Node, { text }: Source): Test | undefined {
  const callee = calleeOf(call);
  const [title, ...rest] = TEST.test(callee) ? argumentsOf(call) : [];
  if (!title) return undefined;

  const ownName = callee.startsWith("Deno.") ? denoName(title) : undefined;
  const hasBody = STRING.test(title.type)
    ? rest.some((argument) => /function|identifier|call_|member_/.test(argument.type))
    : rest.some((argument) => FUNCTION.test(argument.type));
  const isPending = STRING.test(title.type) && rest.length === 0 && /^x?it\b|\.todo$/.test(callee);
  if (!ownName && !hasBody && !isPending) return undefined;

  const hasSnapshot = call.text.includes(".toMatchSnapshot(") && /["']vitest["']/.test(text);
  return {
    name: titleOf(ownName ?? title.text),
    stays: hasSnapshot ? "its stored snapshot would be left, which fails Vitest in CI" : undefined,
  };
}

function denoName(definition: Node): string | undefined {
  if (FUNCTION.test(definition.type)) return field(definition, "name")?.text;
  const name = childrenOf(definition).find((pair) => fieldText(pair, "key") === "name");
  return field(name, "value")?.text;
}

function suiteOf(call: Node): Suite | undefined {
  const callee = calleeOf(call);
  if (callee.endsWith(".forEach")) return group();
  const [title] = SUITE.test(callee) ? argumentsOf(call) : [];
  return title && (FUNCTION.test(title.type) ? group() : { name: titleOf(title.text) });
}

function isSetup(statement: Node): boolean {
  // A module that is imported only to run it may define tests.
  if (/^import\s*["']\..*(?:test|spec)\b/i.test(statement.text)) return false;
  if (DECLARATION.test(statement.type) || SKIPS.test(statement.text)) return true;
  const [expression] = statement.type === "expression_statement" ? childrenOf(statement) : [];
  if (expression?.type === "call_expression") return SETUP.test(calleeOf(expression));
  const target = fieldText(expression, "left");
  return expression?.type === "string" || /^\w+$|^process\.env\./.test(target);
}

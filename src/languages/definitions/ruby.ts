import { classSuite, isHook, methodTest } from "../classes.ts";
import type { Language, Suite, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { ancestor, childrenOf, field, fieldText, titleOf } from "../syntax.ts";

const TEST = /^(?:[xf]?(?:it|specify|example|scenario)|its|test|should)$/;
const SUITE = /^[xf]?(?:describe|context|feature)$/;
const SHARED = /^shared_(?:examples(?:_for)?|context)$/;
const SETUP = /^(?:let!?|subject!?|around|background|given!?|require(?:_relative)?|fixtures)$/;
const PLAIN_BASE = /^(?:Test|Spec|TestCase|IntegrationTest|ApplicationSystemTestCase)$/;

/** RSpec, Minitest, test-unit, Rails and Shoulda. */
export const ruby: Language = {
  name: "ruby",
  grammars: { rb: "ruby" },
  matchers: [{ include: ["*_{spec,test}.rb", "{test,spec}_*.rb", "{test,spec}"] }],
  blocks: ["program", "body_statement", "block_body", "then", "else", "begin"],
  wrappers: ["if_modifier", "unless_modifier"],
  tests: {
    method(method) {
      const name = fieldText(method, "name");
      const isTest = name.startsWith("test_") && !field(method, "parameters");
      const owner = ancestor(method, ["class", "module", "call", "singleton_class"]);
      return isTest && /^(?:class|module)$/.test(owner?.type ?? "") ? methodTest(name) : undefined;
    },
    call: blockTest,
  },
  suites: {
    class: (node) => classSuite(node, childrenOf(field(node, "superclass"))),
    // A module that holds tests itself is included somewhere; otherwise it is a namespace.
    module: (node) => {
      const isMixin = childrenOf(field(node, "body")).some(({ type }) => type === "method");
      return isMixin ? classSuite(node) : {};
    },
    call: suiteOf,
  },
  reopensClasses: true,
  plainBases: PLAIN_BASE,
  isSetup(statement) {
    const name = statement.type === "identifier" ? statement.text : fieldText(statement, "method");
    const isTopLevel = statement.parent?.type === "program";
    const isLocal = /^(?:method|singleton_method|assignment)$/.test(statement.type) && !isTopLevel;
    return (
      isLocal ||
      statement.type === "heredoc_body" ||
      name === "private" ||
      SETUP.test(name) ||
      isHook(name)
    );
  },
};

function blockTest(call: Node): Test | undefined {
  const callee = fieldText(call, "method");
  if (!TEST.test(callee) || field(call, "receiver")) return undefined;
  const [title] = childrenOf(field(call, "arguments"));
  const block = field(call, "block");
  const isPending = /^x?it$/.test(callee) && title?.type === "string";
  // Outside any class or group, `test do` is a block of some other library.
  if ((!block && !isPending) || (!title && !/it|specify|example/.test(callee))) return undefined;

  let last = call;
  while (last.nextSibling?.type === "heredoc_body") last = last.nextSibling;
  const isCutOff = last === call && /<<[~-]?["']?[A-Z]/.test(call.text.split("\n").at(-1) ?? "");
  return {
    name: titleOf(title?.text ?? fieldText(block, "body")) || callee,
    stays: isCutOff ? "its here-document lies outside it" : undefined,
    last,
  };
}

function suiteOf(call: Node): Suite | undefined {
  const callee = fieldText(call, "method");
  const titles = childrenOf(field(call, "arguments")).filter(({ type }) =>
    /string|constant|scope/.test(type),
  );
  const name = titles.map(({ text }) => titleOf(text)).join(" ") || undefined;
  if (SHARED.test(callee)) return { name, stays: "other groups include it" };
  if (SUITE.test(callee)) return { name };
  return /^each(?:_\w+)?$/.test(callee) ? {} : undefined;
}

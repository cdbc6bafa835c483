import { classSuite, isHook, methodTest } from "../classes.ts";
import type { Language, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import {
  childOfType,
  childrenOf,
  declared,
  each,
  field,
  fieldText,
  group,
  lastName,
  titleOf,
} from "../syntax.ts";

const PLAIN_BASE = /^(?:(?:PHPUnit_Framework_|Base|Web|Kernel|Mockery)?TestCase|Unit)$/;

/** PHPUnit and Pest. */
export const php: Language = {
  name: "php",
  grammars: { php: "php" },
  matchers: [{ include: ["*{Test,TestCase}.php", "{test,tests,Tests}"] }],
  blocks: ["program", "declaration_list", "compound_statement"],
  wrappers: ["expression_statement", "member_call_expression"],
  tests: {
    method_declaration(method) {
      const name = fieldText(method, "name");
      const owner = method.parent?.parent;
      const base = childOfType(owner, "base_clause");
      const isInTestClass = base
        ? /Test/.test(fieldText(owner, "name") + base.text)
        : owner?.type === "trait_declaration";
      const isMarked =
        /[[,\\]\s*Test\s*[\],]/.test(fieldText(method, "attributes")) ||
        /@test\b/.test(
          isDocBlock(method.previousSibling) ? (method.previousSibling?.text ?? "") : "",
        );
      const isTest = isMarked || (name.startsWith("test") && isInTestClass);
      if (!isTest || !isPublic(method) || !field(method, "body")) return undefined;
      return methodTest(name, method.text.includes(`parent::${name}(`));
    },
    function_call_expression: (call) => pest(call, /^(?:it|test|arch)$/),
  },
  suites: {
    ...each(["class_declaration", "trait_declaration"], (node) =>
      classSuite(node, childrenOf(childOfType(node, "base_clause"))),
    ),
    function_call_expression: (call) => pest(call, /^describe$/),
    ...each(["namespace_definition", "foreach_statement"], group),
  },
  isAttribute: isDocBlock,
  isSetup: (statement) =>
    /^(?:php_tag|declare_statement|(?:namespace_use|property|method)_declaration)$/.test(
      statement.type,
    ) ||
    (statement.type === "namespace_definition" && !field(statement, "body")) ||
    (statement.type === "const_declaration" && statement.parent?.type === "declaration_list") ||
    /^(?:uses|covers|require|include)/.test(statement.text) ||
    isHook(statement.text),
  declarations: {
    namespace_use_declaration: (statement) =>
      statement.descendantsOfType("namespace_use_clause").map((clause) => ({
        ...declared(clause, statement, [lastName(clause.text)]),
        scope: { start: statement.endIndex, end: statement.tree.rootNode.endIndex },
      })),
  },
  plainBases: PLAIN_BASE,
  emptySuiteFails: true,
};

function isDocBlock(node: Node | null): boolean {
  return (
    node?.type === "comment" &&
    node.parent?.type === "declaration_list" &&
    node.text.startsWith("/**")
  );
}

function isPublic(method: Node): boolean {
  return (childOfType(method, "visibility_modifier")?.text ?? "public") === "public";
}

function pest(call: Node, callees: RegExp): Test | undefined {
  const [title] = callees.test(fieldText(call, "function"))
    ? childrenOf(field(call, "arguments"))
    : [];
  const name = title && /^["']/.test(title.text) ? titleOf(title.text) : undefined;
  return name === undefined ? undefined : { name };
}

import { classSuite, isHook, isJunitTest, methodTest } from "../classes.ts";
import type { Language, Source, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import {
  childOfType,
  childrenOf,
  declared,
  each,
  fieldText,
  group,
  lastName,
  titleOf,
} from "../syntax.ts";

const LEAF = /^x?(?:test|it|should|[tT]hen|scenario|expect)$/;
const CONTAINER = /^x?(?:describe|context|[gG]iven|[wW]hen|[aA]nd|feature|group)$/;
const SPEC =
  /^(?:(?:Fun|Describe|Should|String|Behavior|Free|Word|Feature|Expect|Annotation)Spec|Spek|TestCase)$/;

/** JUnit, kotlin.test, TestNG, Kotest and Spek. */
export const kotlin: Language = {
  name: "kotlin",
  grammars: { kt: "kotlin" },
  matchers: [
    { include: ["*.kt"], contains: /@\[?[\w.]*Test|\.Test\b|kotest|kotlintest|spek|Spec\(\{/ },
  ],
  blocks: ["source_file", "class_body", "lambda_literal", "block"],
  tests: {
    function_declaration(node) {
      if (!annotationsOf(node).some(isJunitTest)) return undefined;
      const overrides = /\b(?:override|abstract)\b/.test(
        childOfType(node, "modifiers")?.text ?? "",
      );
      return methodTest(titleOf(fieldText(node, "name")), overrides);
    },
    call_expression: (call, source) => specBlock(call, source, LEAF),
  },
  suites: {
    ...each(["class_declaration", "object_declaration"], (node) =>
      classSuite(node, childrenOf(childOfType(node, "delegation_specifiers"))),
    ),
    call_expression: (call, source) => specBlock(call, source, CONTAINER),
    ...each(["infix_expression", "binary_expression"], (node) => {
      const [title] = childrenOf(node);
      return title?.type === "string_literal" ? { name: titleOf(title.text) } : undefined;
    }),
    ...each(["anonymous_initializer", "for_statement"], group),
  },
  isSetup(member) {
    if (/^(?:package_header|import|file_annotation|lambda_parameters)$/.test(member.type))
      return true;
    if (member.parent?.type === "source_file") return /^private\b/.test(member.text);
    if (member.type === "function_declaration") return annotationsOf(member).every(isHook);
    if (/^(?:private )?(?:data|enum|sealed|value) /.test(member.text)) return true;
    return /^(?:property_declaration|companion_object)$/.test(member.type) || isHook(member.text);
  },
  declarations: {
    import(statement) {
      const name = statement.descendantsOfType("identifier").at(-1);
      return name && !statement.text.includes("*") ? [declared(name, statement)] : [];
    },
  },
  plainBases: SPEC,
  emptySuiteFails: true,
};

function annotationsOf(node: Node): string[] {
  return childrenOf(childOfType(node, "modifiers"))
    .filter((modifier) => modifier.type === "annotation")
    .flatMap((annotation) => childrenOf(annotation).map(({ text }) => lastName(text)));
}

/** `it("a") { }`, `"a" { }`, or either with `.config(...)` before its block. */
function specBlock(call: Node, { text }: Source, callees: RegExp): Test | undefined {
  if (call.lastChild?.type !== "annotated_lambda" || !/kotest|kotlintest|spek|Spec\(\{/.test(text))
    return undefined;
  const head = /^(?:`?(\w+)`?\(\s*)?("(?:[^"\\]|\\.)*")\s*(?:[,){]|\.config\b)/.exec(call.text);
  const [, callee, title = ""] = head ?? [];
  const fits = callee === undefined ? head && callees === LEAF : callees.test(callee);
  return fits ? { name: titleOf(title) } : undefined;
}

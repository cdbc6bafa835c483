import { classSuite, isHook, isJunitTest, methodTest } from "../classes.ts";
import type { Language, Suite, Test } from "../definition.ts";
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

const LEAF = /^(?:test|it|they|ignore|property|[sS]cenario)$/;
const CONTAINER = /^(?:describe|[fF]eature)$/;
const PLAIN_BASE =
  /^(?:(?:Any|Async)?(?:Fun|Flat|Word|Free|Feature|Prop)(?:Suite|Spec)(?:Like)?|Specification|Properties|ScalaCheckSuite|Matchers|BeforeAndAfter\w*|\w+Values|Inside|ScalaFutures|MockitoSugar|\w+PropertyChecks)$/;

/** ScalaTest, MUnit, specs2's mutable style, ScalaCheck and JUnit. */
export const scala: Language = {
  name: "scala",
  grammars: { scala: "scala" },
  matchers: [{ include: ["*{Test,Tests,Spec,Suite,.test}.scala", "{test,it}"] }],
  blocks: ["compilation_unit", "template_body", "block", "indented_block"],
  tests: {
    call_expression: (call) =>
      field(call, "arguments")?.type === "arguments"
        ? undefined
        : titled(field(call, "function"), LEAF),
    assignment_expression: (node) => titled(field(node, "left"), /^property$/),
    infix_expression: sentenceTest,
    function_definition: (node) =>
      childrenOf(node).some(
        (child) => child.type === "annotation" && isJunitTest(lastName(child.text)),
      )
        ? methodTest(
            titleOf(fieldText(node, "name")),
            /\boverride\b/.test(childOfType(node, "modifiers")?.text ?? ""),
          )
        : undefined,
  },
  suites: {
    ...each(["class_definition", "object_definition", "trait_definition"], (node) => {
      const bases = field(node, "extend")?.childrenForFieldName("type") ?? [];
      return classSuite(
        node,
        bases.filter(({ isNamed }) => isNamed),
      );
    }),
    call_expression: (call) => titled(field(call, "function"), CONTAINER),
    infix_expression: sentenceSuite,
    for_expression: group,
  },
  isSetup: (statement) =>
    statement.type === "import_declaration" ||
    (statement.type === "package_clause" && !field(statement, "body")) ||
    (statement.parent?.type !== "compilation_unit" &&
      (/^(?:val|var|function)_definition$/.test(statement.type) ||
        /^behavior of\b/.test(statement.text) ||
        isHook(statement.text))),
  plainBases: PLAIN_BASE,
  declarations: {
    import_declaration(statement) {
      const selectors = childOfType(statement, "namespace_selectors");
      const names = selectors ? childrenOf(selectors) : childrenOf(statement).slice(-1);
      if (!selectors && statement.text.includes(",")) return [];
      // A name in lower case may be an implicit, which is used with no mention.
      return names.map((name) =>
        declared(name, statement, /^\p{Lu}[^_]*$/u.test(name.text) ? [lastName(name.text)] : []),
      );
    },
  },
};

function titled(call: Node | undefined, callees: RegExp): Test | undefined {
  const [title] = callees.test(fieldText(call, "function"))
    ? childrenOf(field(call, "arguments"))
    : [];
  return title && { name: titleOf(/^"(?:[^"\\]|\\.)*"(?=\.)/.exec(title.text)?.[0] ?? title.text) };
}

/** `"a" in { }`, `"A" should "b" in { }` or `it should "c" in { }`. */
function sentenceTest(node: Node): Test | undefined {
  const operator = fieldText(node, "operator");
  const head = fieldText(node, "left");
  const holdsTests = operator === ">>" && /"\s+(?:>>|in)\s/.test(fieldText(node, "right"));
  if (!/^(?:in|ignore|is|>>)$/.test(operator) || holdsTests) return undefined;
  if (!/^(?:s?"|(?:it|they|ignore)\s)/.test(head)) return undefined;

  const subject = /^("(?:[^"\\]|\\.)*")\s+(?:should|must|can)\b/.exec(head)?.[1];
  const isContinued = /^(?:it|they|ignore)\s/.test(nextSentence(node));
  return {
    name: titleOf(head.replace(/\s+taggedAs\b.*/s, "").replace(/s?"/g, "")),
    // The `it` of the tests below means this test's subject.
    leaves: subject && isContinued ? `behavior of ${subject}` : undefined,
  };
}

function nextSentence(node: Node): string {
  let next = node.nextNamedSibling;
  while (next && next.type !== "infix_expression") next = next.nextNamedSibling;
  return next?.text ?? "";
}

function sentenceSuite(node: Node): Suite | undefined {
  const title = field(node, "left");
  const nests = /^(?:should|must|can|when|which|that|-|>>)$/.test(fieldText(node, "operator"));
  return nests && title?.type.includes("string") ? { name: titleOf(title.text) } : undefined;
}

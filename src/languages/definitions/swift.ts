import { classSuite, isHook, methodTest } from "../classes.ts";
import type { Language, Source, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { blanking, childOfType, childrenOf, fieldText, lastName, titleOf } from "../syntax.ts";

const PLAIN_BASE = /^(?:XCTestCase|QuickSpec|AsyncSpec|Sendable)$/;

/** XCTest, Swift Testing and Quick. */
export const swift: Language = {
  name: "swift",
  grammars: { swift: "swift" },
  matchers: [{ include: ["*.swift"], contains: /\bimport (?:XCTest|Testing|Quick)\b/ }],
  blocks: ["source_file", "class_body", "enum_class_body", "statements"],
  tests: {
    function_declaration(node) {
      const name = fieldText(node, "name");
      const modifiers = modifiersOf(node);
      const isXcTest =
        name.startsWith("test") &&
        node.parent?.type === "class_body" &&
        !childOfType(node, "parameter") &&
        !node.children.some(({ type }) => type === "->") &&
        !modifiers.some((modifier) => /^(?:private|fileprivate|static|class)$/.test(modifier));
      const isTest = isXcTest || modifiers.includes("Test");
      return isTest ? methodTest(titleOf(name), modifiers.includes("override")) : undefined;
    },
    call_expression: (call, source) => quick(call, source, /^[xf]?it$/),
  },
  suites: {
    class_declaration(node) {
      const bases = childrenOf(node).filter(({ type }) => type === "inheritance_specifier");
      const suite = classSuite(node, bases);
      return fieldText(node, "declaration_kind") === "extension"
        ? { ...suite, symbol: undefined }
        : suite;
    },
    function_declaration: (node) => (fieldText(node, "name") === "spec" ? {} : undefined),
    call_expression: (call, source) => quick(call, source, /^[xf]?(?:describe|context)$/),
  },
  plainBases: PLAIN_BASE,
  mask: blanking(/(?<=@\w+)\(\)|#(?=_)|^[ \t]*#(?:if|elseif|else|endif)\b.*/gm),
  isSetup(member) {
    if (member.type === "import_declaration" || isHook(member.text)) return true;
    const isPrivate = modifiersOf(member).some((modifier) => modifier.endsWith("private"));
    const owner = member.parent?.parent;
    // An extension's members belong to a type that other files see.
    const isOwn = owner !== null && fieldText(owner, "declaration_kind") !== "extension";
    return (
      isPrivate || (isOwn && /^(?:property|function|init|deinit)_declaration$/.test(member.type))
    );
  },
};

function modifiersOf(node: Node): string[] {
  return childrenOf(childOfType(node, "modifiers")).map(({ text }) => lastName(text));
}

function quick(call: Node, { text }: Source, callees: RegExp): Test | undefined {
  if (!callees.test(call.firstChild?.text ?? "") || !text.includes("import Quick"))
    return undefined;
  const [title] = childrenOf(childOfType(call.lastChild, "value_arguments"));
  return title && { name: titleOf(title.text) };
}

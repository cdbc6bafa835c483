import type { Language, Source, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { ancestor, childOfType, declared, field, fieldText, titleOf } from "../syntax.ts";
import { maskMacros } from "./cpp-macros.ts";

const NAMED_BY_WORDS = /^(?:GTEST_|TYPED_)?TEST(?:_[FP])?$/;
const NAMED_BY_FIRST = /^BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE(?:_TEMPLATE)?$/;
const NAMED_BY_STRING =
  /^(?:CATCH_|DOCTEST_)?(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?(?:TEST_CASE|SCENARIO)(?:_\w+)?$/;

/** GoogleTest, Catch2, doctest, Boost.Test and CppUTest. */
export const cpp: Language = {
  name: "cpp",
  grammars: { cpp: "cpp", cc: "cpp", cxx: "cpp" },
  matchers: [{ include: ["*.{cpp,cc,cxx}"], contains: /^[ \t]*\w*(?:TEST|SCENARIO)\w* ?\(/m }],
  blocks: [
    "translation_unit",
    "declaration_list",
    "compound_statement",
    "preproc_if",
    "preproc_ifdef",
    "preproc_elif",
    "preproc_else",
  ],
  tests: { function_definition: macroTest },
  suites: {
    function_definition(node, source) {
      const { macro, operands } = macroOf(node, source);
      return macro === "TEST_SUITE" ? { name: titleOf(operands) } : undefined;
    },
  },
  isSetup: () => false,
  declarations: {
    // `-Werror` stops at an unused function that no other file can see.
    function_definition(node) {
      const name = field(field(node, "declarator"), "declarator");
      const namespace = ancestor(node, ["namespace_definition"]);
      const isHidden =
        childOfType(node, "storage_class_specifier")?.text === "static" ||
        (namespace && !field(namespace, "name"));
      const isFree = /^(?:translation_unit|declaration_list)$/.test(node.parent?.type ?? "");
      if (name?.type !== "identifier" || !field(node, "type") || !isHidden || !isFree) return [];
      // GoogleTest finds these by overloading, with no mention.
      if (/^(?:PrintTo|swap)$/.test(name.text)) return [];
      return [{ ...declared(name, node), scope: { start: 0, end: node.tree.rootNode.endIndex } }];
    },
  },
  needsFile: () => true,
  mask: maskMacros,
};

function macroOf(node: Node, { text }: Source): { macro: string; operands: string } {
  const declarator = field(node, "type") ? undefined : field(node, "declarator");
  const list = field(declarator, "parameters");
  const operands = list ? text.slice(list.startIndex + 1, list.endIndex - 1).trim() : "";
  return { macro: fieldText(declarator, "declarator"), operands };
}

function macroTest(node: Node, source: Source): Test | undefined {
  const { macro, operands } = macroOf(node, source);
  const [first = "", second = ""] = operands.split(/\s*,\s*/);
  if (NAMED_BY_FIRST.test(macro)) return { name: first };
  if (NAMED_BY_STRING.test(macro))
    return { name: titleOf(/"(?:[^"\\]|\\.)*"/.exec(operands)?.[0] ?? macro) };
  if (!NAMED_BY_WORDS.test(macro)) return undefined;
  return {
    name: second ? `${first}::${second}` : titleOf(first),
    family: macro === "TEST_P" ? `${first}, whose instantiation needs one` : undefined,
    stays: macro === "TYPED_TEST_P" ? "REGISTER_TYPED_TEST_SUITE_P lists it" : undefined,
  };
}

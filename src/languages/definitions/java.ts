import { classSuite, isHook, isJunitTest, methodTest } from "../classes.ts";
import type { Language, Source } from "../definition.ts";
import type { Node } from "../parser.ts";
import {
  ancestor,
  childOfType,
  childrenOf,
  declared,
  each,
  field,
  fieldText,
  lastName,
} from "../syntax.ts";

const CLASSES = ["class_declaration", "interface_declaration", "record_declaration"];

/** JUnit 3, 4 and 5, TestNG and jqwik. */
export const java: Language = {
  name: "java",
  grammars: { java: "java" },
  matchers: [{ include: ["*.java"], contains: /junit|testng|jqwik|@Test\b|void\s+test/ }],
  blocks: ["program", "class_body", "interface_body"],
  tests: {
    method_declaration(method, source) {
      const annotations = annotationsOf(method);
      const isProperty = annotations.some((name) => /^(?:Property|Example)$/.test(name));
      const isMarked =
        annotations.some(isJunitTest) || (isProperty && source.text.includes("jqwik"));
      if (!isMarked && !isTestByConvention(method, source)) return undefined;
      const test = methodTest(fieldText(method, "name"), annotations.includes("Override"));
      return field(method, "body") ? test : undefined;
    },
  },
  suites: each(CLASSES, (node) => {
    const bases = childrenOf(field(node, "superclass")).concat(
      childrenOf(childrenOf(field(node, "interfaces"))[0]),
    );
    return classSuite(node, bases);
  }),
  isSetup(member) {
    if (/^(?:package|import)_declaration$/.test(member.type)) return true;
    const mayInherit = field(member, "superclass") && !/^private\b/.test(member.text);
    if (member.parent?.type === "program" || mayInherit) return false;
    const annotations = annotationsOf(member);
    if (member.type !== "method_declaration")
      return !annotations.some((name) => /Test$|Nested/.test(name));
    const name = fieldText(member, "name");
    return (
      name !== "main" &&
      annotations.every(
        (one) => isHook(one) || /^(?:Override|SuppressWarnings|Parameters|DataProvider)$/.test(one),
      )
    );
  },
  declarations: {
    import_declaration(statement) {
      const name = field(childOfType(statement, "scoped_identifier"), "name");
      return name && !childOfType(statement, "asterisk") ? [declared(name, statement)] : [];
    },
  },
  plainBases: /^(?:TestCase|Assert|Assertions|WithAssertions)$/,
  emptySuiteFails: true,
};

function annotationsOf(node: Node): string[] {
  return childrenOf(childOfType(node, "modifiers")).map((one) => lastName(fieldText(one, "name")));
}

/** JUnit 3 goes by name, and TestNG takes every public method of a class marked `@Test`. */
function isTestByConvention(method: Node, { path, text }: Source): boolean {
  const modifiers = childOfType(method, "modifiers")?.text ?? "";
  const owner = ancestor(method, CLASSES);
  if (!owner || !/^public(?: final)?$/.test(modifiers) || fieldText(method, "type") !== "void")
    return false;
  if (annotationsOf(owner).includes("Test")) return true;
  return (
    /^test\w*\(\)$/.test(fieldText(method, "name") + fieldText(method, "parameters")) &&
    /Test/.test(fieldText(owner, "superclass")) &&
    !/(?:^|\/)src\/main\//.test(path) &&
    (/\bTestCase$/.test(fieldText(owner, "superclass")) || !text.includes("@Test"))
  );
}

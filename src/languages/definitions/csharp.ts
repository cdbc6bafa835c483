import { classSuite, isHook, methodTest } from "../classes.ts";
import type { Language } from "../definition.ts";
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
} from "../syntax.ts";

const TEST = /^(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod|UnityTest)$/;
const HOOK = /(?:SetUp|TearDown|Initialize|Cleanup)$/;
const PLAIN_BASE = /^I(?:Disposable|AsyncDisposable|AsyncLifetime|ClassFixture)$/;

/** xUnit, NUnit and MSTest. */
export const csharp: Language = {
  name: "csharp",
  grammars: { cs: "c_sharp" },
  matchers: [{ include: ["*.cs"], contains: /[[,]\s*[\w.]*(?:Fact|Theory|Test)/ }],
  blocks: ["compilation_unit", "declaration_list", "preproc_if", "preproc_elif", "preproc_else"],
  tests: {
    method_declaration: (method) =>
      attributesOf(method).some((name) => TEST.test(name))
        ? methodTest(fieldText(method, "name"), hasModifier(method, /^(?:override|abstract)$/))
        : undefined,
  },
  suites: {
    ...each(["class_declaration", "record_declaration"], (node) =>
      classSuite(node, childrenOf(childOfType(node, "base_list"))),
    ),
    namespace_declaration: group,
  },
  isSetup(member) {
    if (member.type === "using_directive") return !member.text.startsWith("global");
    if (
      /^(?:file_scoped_namespace|field|constructor)_declaration$|^preproc_(?:nullable|pragma|(?:end)?region)$/.test(
        member.type,
      )
    )
      return true;
    if (!/^(?:class|record)_declaration$/.test(member.parent?.parent?.type ?? "")) return false;
    const attributes = attributesOf(member);
    if (attributes.length > 0) return attributes.every((name) => HOOK.test(name));
    const isData =
      member.type === "property_declaration" ||
      /IEnumerable|TheoryData/.test(fieldText(member, "returns"));
    return (
      isData || isHook(fieldText(member, "name")) || !hasModifier(member, /^(?:public|internal)$/)
    );
  },
  reopensClasses: true,
  plainBases: PLAIN_BASE,
  declarations: {
    using_directive(statement) {
      const alias = statement.text.startsWith("global") ? undefined : field(statement, "name");
      return alias ? [declared(alias, statement)] : [];
    },
  },
};

function attributesOf(member: Node): string[] {
  return childrenOf(member)
    .filter((child) => child.type === "attribute_list")
    .flatMap(childrenOf)
    .map((attribute) => lastName(fieldText(attribute, "name")).replace(/Attribute$/, ""));
}

function hasModifier(member: Node, pattern: RegExp): boolean {
  return childrenOf(member).some((child) => child.type === "modifier" && pattern.test(child.text));
}

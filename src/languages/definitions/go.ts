import type { Language, Suite, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { childrenOf, each, field, fieldText, group, lastName, titleOf } from "../syntax.ts";
import { declarations, isUse } from "./go-names.ts";

const TEST_NAME = /^(?:Test|Fuzz)(?!\p{Ll})/u;
const STARTS_SUITE = /\b(?:suite\.Run|RunSpecs\w*|TestingT)\(/;

/** The testing package, testify suites, gocheck and Ginkgo. */
export const go: Language = {
  name: "go",
  grammars: { go: "go" },
  matchers: [{ include: ["[!_.]*_test.go"] }],
  blocks: ["source_file", "statement_list"],
  wrappers: ["expression_statement", "expression_list", "var_spec", "var_declaration"],
  tests: {
    ...each(["function_declaration", "method_declaration"], functionTest),
    call_expression: (call) => ginkgo(call, /^[FPX]?(?:It|Specify|DescribeTable)$/),
  },
  suites: {
    call_expression: (call) => ginkgo(call, /^[FPX]?(?:Describe|Context|When)$/),
    for_statement: group,
  },
  isSetup(statement) {
    // A blank import, or anything declared at the top level, serves the whole package.
    if (statement.type === "import_declaration") return !/(?:^|\s)_\s/.test(statement.text);
    if (statement.parent?.type === "source_file") return statement.type === "package_clause";
    return /declaration$/.test(statement.type) || /^(?:Just)?(?:Before|After)/.test(statement.text);
  },
  declarations,
  isUse,
  sharesFolder: true,
};

function functionTest(node: Node): Test | undefined {
  const name = fieldText(node, "name");
  const receiver = field(childrenOf(field(node, "receiver"))[0], "type");
  if (!TEST_NAME.test(name) || field(node, "result")) return undefined;
  const parameters = childrenOf(field(node, "parameters")).map((one) => fieldText(one, "type"));
  const expected = receiver ? /^(?:\*(?:\w+\.)?[CT])?$/ : /^\*(?:\w+\.)?[TF]$/;
  if (!expected.test(parameters.join())) return undefined;
  return {
    name: receiver ? `${lastName(receiver.text)}::${name}` : name,
    symbol: name,
    stays: STARTS_SUITE.test(node.text) ? "it starts a suite of other tests" : undefined,
  };
}

function ginkgo(call: Node, callees: RegExp): (Test & Suite) | undefined {
  if (!callees.test(fieldText(call, "function").replace(/^ginkgo\./, ""))) return undefined;
  const [title, ...rest] = childrenOf(field(call, "arguments"));
  return title && rest.length > 0 ? { name: titleOf(title.text) } : undefined;
}

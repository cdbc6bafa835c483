import { isHook } from "../classes.ts";
import type { Declaration, Language, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import { childOfType, childrenOf, declared, fieldText, group, titleOf } from "../syntax.ts";

/** package:test, flutter_test and bloc_test. */
export const dart: Language = {
  name: "dart",
  grammars: { dart: "dart" },
  matchers: [{ include: ["*_test.dart"] }],
  blocks: ["program", "block"],
  tests: {
    expression_statement: (node) =>
      titled(node, /^(?:test|testWidgets|testGoldens|blocTest|patrolTest)$/),
  },
  suites: {
    expression_statement: (node) => titled(node, /^group$/),
    function_body: (body) => (isMain(body.previousNamedSibling) ? {} : undefined),
    for_statement: group,
  },
  isSetup(statement) {
    if (statement.parent?.type === "block")
      return statement.type.startsWith("local_") || isHook(statement.text);
    // Nothing imports a file that has a `main`, except to run it, which the file's name shows.
    return statement.type !== "part_directive";
  },
  declarations: { import_or_export: importsOf },
  emptySuiteFails: true,
};

function isMain(signature: Node | null): boolean {
  return signature?.type === "function_signature" && fieldText(signature, "name") === "main";
}

function titled(statement: Node, callees: RegExp): Test | undefined {
  const [callee, call] = childrenOf(statement);
  if (!callees.test(callee?.text ?? "")) return undefined;
  const [title] = childrenOf(childOfType(childOfType(call, "argument_part"), "arguments"));
  return title && { name: titleOf(title.text.replace(/(["'])\s+\1/g, "")) };
}

/** Only `as` and `show` say which names an import brings. */
function importsOf(statement: Node): Declaration[] {
  const specification = childOfType(
    childOfType(statement, "library_import"),
    "import_specification",
  );
  const prefix = childOfType(specification, "identifier");
  if (prefix) return [declared(prefix, statement)];
  const shown = childOfType(specification, "combinator");
  return shown?.text.startsWith("show")
    ? childrenOf(shown).map((name) => declared(name, statement))
    : [];
}

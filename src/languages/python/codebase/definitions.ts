import { stringValue } from "./literals.ts";
import { expressionOf, field, type Syntax } from "./syntax.ts";

/** The `def` or `class` itself, given it with or without its decorators. */
export function undecorated(definition: Syntax): Syntax {
  return (definition.type === "decorated_definition" && definition.children.at(-1)) || definition;
}

/** The expression after each `@`. */
export function decoratorsOf(definition: Syntax): Syntax[] {
  return definition.children.flatMap(({ type, children }) =>
    type === "decorator" ? children : [],
  );
}

export function blockOf(definition: Syntax): Syntax {
  const bare = undecorated(definition);
  return field(bare, "body") ?? bare;
}

export function docstringOf(definition: Syntax): string | undefined {
  return stringValue(expressionOf(blockOf(definition).children[0]));
}

/** The body's statements, less those that do nothing: docstrings, `pass` and `...`. */
export function statementsOf(definition: Syntax): Syntax[] {
  return blockOf(definition).children.filter((statement) => !doesNothing(statement));
}

export function doesNothing(statement: Syntax): boolean {
  const expression = expressionOf(statement);
  return (
    statement.type === "pass_statement" ||
    expression?.type === "ellipsis" ||
    stringValue(expression) !== undefined
  );
}

/** Whether a statement is `if __name__ == "__main__":`, whose body no import runs. */
export function isScriptGuard(statement: Syntax): boolean {
  const condition = statement.type === "if_statement" ? field(statement, "condition") : undefined;
  const [name, value] = condition?.tokens.join() === "==" ? condition.children : [];
  return (
    name?.text === "__name__" &&
    stringValue(value) === "__main__" &&
    !field(statement, "alternative")
  );
}

type Parameter = {
  name: string;
  node: Syntax;
  /** Has no default and is not starred, so pytest must supply it. */
  required: boolean;
};

export function parametersOf(definition: Syntax): Parameter[] {
  return (field(undecorated(definition), "parameters")?.children ?? []).flatMap((node) => {
    const name = firstLeaf(node);
    if (name.type !== "identifier") return [];
    const required = node === name || (node.type === "typed_parameter" && name.parent === node);
    return [{ name: name.text, node, required }];
  });
}

function firstLeaf(node: Syntax): Syntax {
  return node.children[0] ? firstLeaf(node.children[0]) : node;
}

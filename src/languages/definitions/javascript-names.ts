import type { Declaration, DeclarationReaders, ProjectSource, Source } from "../definition.ts";
import type { Node } from "../parser.ts";
import { childrenOf, declared, each, field, spanOf } from "../syntax.ts";

const BLOCKS = ["program", "statement_block"];
const HELPERS = [
  "function_declaration",
  "generator_function_declaration",
  "class_declaration",
  "interface_declaration",
  "type_alias_declaration",
  "enum_declaration",
];
const ACTS = /^(?:call|new|await|yield|assignment|augmented_assignment|update)_expression$/;
const DEFERS = /function|^method_definition$/;
const HARMLESS_CALL =
  /^(?:require\(|(?:jest|vi)\.fn\(|new (?:Map|Set|Date|Error|RegExp)\b|Symbol\()/;

/** What `noUnusedLocals` and linters complain of once the tests that read it have gone. */
export const declarations: DeclarationReaders = {
  import_statement: importsOf,
  ...each(["lexical_declaration", "variable_declaration"], (node, source: ProjectSource) =>
    mayBeGlobal(node, source) ? [] : variablesOf(node),
  ),
  ...each(HELPERS, (node, source: ProjectSource) => {
    if (mayBeGlobal(node, source)) return [];
    const name = field(node, "name");
    return name && isStatement(node) && !field(node, "decorator") ? [declared(name, node)] : [];
  }),
  ...each(["formal_parameters", "arrow_function"], (node) => {
    const isList = node.type === "formal_parameters";
    const owner = (isList ? node.parent : node) ?? node;
    const names = namesIn(isList ? node : field(node, "parameter"));
    return names.map((name) => ({ name, scope: spanOf(owner) }));
  }),
  assignment_expression: (node) => {
    const [name, value, statement] = [field(node, "left"), field(node, "right"), node.parent];
    if (name?.type !== "identifier" || !statement) return [];
    const isOwnStatement = statement.type === "expression_statement" && isStatement(statement);
    return [{ name, ...(isOwnStatement && dropping(statement, value)) }];
  },
};

/** A script shares its top-level names with other scripts, with no export to show it. */
function mayBeGlobal(node: Node, { inline }: ProjectSource): boolean {
  return inline === true && node.parent?.type === "program";
}

function isStatement(node: Node): boolean {
  return BLOCKS.includes(node.parent?.type ?? "");
}

function importsOf(statement: Node, { text }: Source): Declaration[] {
  const names = statement.descendantsOfType("identifier").filter((name) => {
    const alias = field(name.parent, "alias");
    return !alias || alias.id === name.id;
  });
  // JSX calls its factory without naming it.
  const isFactory = (name: Node) =>
    /^(?:React|h|jsx|Fragment)$/.test(name.text) && /<\/|\/>/.test(text);
  return names.map((name) => declared(name, statement, isFactory(name) ? [] : undefined));
}

function variablesOf(statement: Node): Declaration[] {
  const scope = spanOf(statement.parent ?? statement);
  const declarators = childrenOf(statement);
  return declarators.flatMap((declarator) => {
    const [pattern, value] = [field(declarator, "name"), field(declarator, "value")];
    const names = namesIn(pattern);
    const isPlain = pattern?.type === "identifier";
    const isPositional = pattern?.descendantsOfType(["array_pattern", "rest_pattern"]).length;
    return names.map((name): Declaration => {
      if (!isStatement(statement)) return { name, scope };
      if (!isPositional && !acts(value)) return declared(name, statement);
      if (isPlain && declarators.length === 1)
        return { name, scope, ...dropping(statement, value) };
      // Its statement must stay, so it counts as a name that is never orphaned.
      const isLast = name === names.at(-1);
      return declared(name, statement, isLast || isPositional ? [] : undefined);
    });
  });
}

/** `x = start()` becomes `start()`, since the call may matter though its result does not. */
function dropping(statement: Node, value: Node | undefined): Partial<Declaration> {
  if (!value || !acts(value)) return { statement };
  const text = ACTS.test(value.type) && /^[\w$]/.test(value.text) ? "" : "void ";
  if (/^(?:async|function|class)\b/.test(value.text)) return {};
  return { instead: { start: statement.startIndex, end: value.startIndex, text } };
}

function acts(value: Node | undefined): boolean {
  const pending = value ? [value] : [];
  for (const node of pending) {
    if (ACTS.test(node.type) && !HARMLESS_CALL.test(node.text)) return true;
    if (!DEFERS.test(node.type)) for (const child of node.namedChildren) pending.push(child);
  }
  return false;
}

function namesIn(pattern: Node | undefined): Node[] {
  if (!pattern) return [];
  if (/^(?:identifier|shorthand_property_identifier_pattern)$/.test(pattern.type)) return [pattern];
  if (pattern.type === "pair_pattern") return namesIn(field(pattern, "value"));
  const inner = field(pattern, "pattern") ?? field(pattern, "left");
  if (inner) return namesIn(inner);
  return /pattern$|^formal_parameters$/.test(pattern.type)
    ? childrenOf(pattern).flatMap(namesIn)
    : [];
}

import type { Declaration, Readers } from "../definition.ts";
import type { Node } from "../parser.ts";
import { ancestor, childrenOf, each, field, fieldText, spanOf, wordsIn } from "../syntax.ts";

const SCOPES = [
  "statement_list",
  "if_statement",
  "for_statement",
  "expression_switch_statement",
  "type_switch_statement",
  "communication_case",
];

/** The exported names of packages that are usually imported with a dot. */
const DOT_IMPORTS: [path: RegExp, names: RegExp][] = [
  [
    /onsi\/ginkgo(?:\/v\d+)?$/,
    /^(?:[FPX]?(?:Describe(?:Table)?|Context|When|It|Specify|Entry)|(?:Just)?(?:Before|After)\w+|By|Fail|Skip|Label|Ordered|Serial|DeferCleanup|RunSpecs|Ginkgo\w+)$/,
  ],
  [
    /onsi\/gomega$/,
    /^(?:Expect\w*|Ω|Eventually|Consistently|New(?:Gomega)?WithT|Register(?:FailHandler|TestingT)|Gomega|Equal|Succeed|Not|And|Or|Panic\w*|ConsistOf|(?:Be|Have|Contain|Match|Satisfy)[A-Z]\w*)$/,
  ],
];

/** An unused import or local variable stops Go's build, and so does a missing one. */
export const declarations: Readers<readonly Declaration[]> = {
  source_file: importsOf,
  ...each(["short_var_declaration", "range_clause", "receive_statement"], (node) =>
    node.children.some((child) => child.type === ":=")
      ? locals(node, childrenOf(field(node, "left")))
      : [],
  ),
  ...each(["var_spec", "const_spec"], (node) => locals(node, node.childrenForFieldName("name"))),
  type_switch_statement: (node) => {
    const scope = { start: field(node, "value")?.endIndex ?? node.endIndex, end: node.endIndex };
    return childrenOf(field(node, "alias")).map((name) => ({ name, scope }));
  },
  ...each(["parameter_declaration", "variadic_parameter_declaration"], (node) => {
    const body = field(node.parent?.parent, "body");
    const names = body ? node.childrenForFieldName("name") : [];
    return names.map((name) => ({ name, scope: spanOf(body ?? node) }));
  }),
};

export function isUse(node: Node): boolean {
  const { type, parent } = node;
  if (type === "package_identifier") return parent?.type === "qualified_type";
  if (type !== "identifier" && type !== "type_identifier") return false;
  const above = parent?.parent;
  const isAssigned = above?.type === "assignment_statement" && fieldText(above, "operator") === "=";
  if (isAssigned && field(above, "left")?.id === parent?.id) return false;
  if (above?.type === "keyed_element" && field(above, "key")?.id === parent?.id) return false;
  return parent?.type !== "qualified_type" && !/parameter_declaration$/.test(declarerOf(node));
}

function declarerOf(name: Node): string {
  const isName = name.parent?.childrenForFieldName("name").some(({ id }) => id === name.id);
  return isName ? (name.parent?.type ?? "") : "";
}

function locals(node: Node, names: readonly Node[]): Declaration[] {
  const block = ancestor(node, SCOPES);
  if (!block) return [];
  const scope = { start: node.endIndex, end: block.endIndex };
  const statement = ancestor(node, ["var_declaration"]) ?? node;
  const loopBody = node.type === "range_clause" ? field(block, "body") : undefined;
  const isVariable = statement.parent?.id === block.id && block.type === "statement_list";
  const at = loopBody ? loopBody.startIndex + 1 : statement.endIndex;
  return names
    .filter((name) => name.type === "identifier" && name.text !== "_")
    .map((name) => {
      // Hooks may still assign it, and its value may do work, so it is marked as read.
      const instead = { start: at, end: at, text: `${loopBody ? " " : "; "}_ = ${name.text}` };
      return { name, scope, instead: isVariable || loopBody ? instead : undefined };
    });
}

function importsOf(file: Node): Declaration[] {
  return childrenOf(file)
    .filter((statement) => statement.type === "import_declaration")
    .flatMap((statement) =>
      statement.descendantsOfType("import_spec").map((spec) => ({
        name: spec,
        scope: spanOf(file),
        statement,
        words: wordsUsing(spec, file),
      })),
    );
}

function wordsUsing(spec: Node, file: Node): string[] {
  const alias = fieldText(spec, "name");
  const path = fieldText(spec, "path").slice(1, -1);
  if (alias === ".") return dotImported(path, file);
  if (alias) return alias === "_" ? [] : [alias];

  // A package may be named otherwise than its folder: `yaml.v3`, `go-isatty`, `redis/v9`.
  const folders = path.split("/");
  const last = folders.at(-1) ?? "";
  const folder = /^v\d+$/.test(last) ? (folders.at(-2) ?? "") : last;
  const guesses = [last, folder, folder.replace(/[-.]/g, ""), ...wordsIn(folder).reverse()];
  const used = guesses.find((guess) => /^\w+$/.test(guess) && qualifies(guess, file.text));
  return used ? [used] : [];
}

function qualifies(name: string, text: string): boolean {
  return new RegExp(`(?<![\\w./])${name}\\.\\s*\\p{Lu}`, "u").test(text);
}

function dotImported(path: string, file: Node): string[] {
  const free = new Set(wordsIn(file.text).filter((word) => /^\p{Lu}/u.test(word)));
  for (const own of file.descendantsOfType([
    "function_declaration",
    "type_spec",
    "var_spec",
    "const_spec",
  ]))
    free.delete(fieldText(own, "name"));
  const known = DOT_IMPORTS.find(([pattern]) => pattern.test(path))?.[1];
  const claimed = DOT_IMPORTS.filter(() => file.text.includes("onsi/"));
  return [...free].filter(
    (word) => known?.test(word) ?? !claimed.some(([, names]) => names.test(word)),
  );
}

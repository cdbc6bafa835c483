import { posix } from "node:path";
import { groupBy } from "../../domain/collections.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { type Module, writtenBy } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  opensScope,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { itemsOf } from "./import-items.ts";

/** `quoted` is a name in a string, which may or may not be looked up. */
export type Mention = { name: string; kind: "name" | "attribute" | "quoted"; node: Syntax };

export const WORD = /[\p{ID_Start}_]\p{ID_Continue}*/gu;

const EVALUATES_STRINGS =
  /^(skipif|xfail|cast|TypeVar|usefixtures|getfixturevalue|lazy_fixture|lf|fixture_ref)$/;
const DOTTED_NAMES = /^[\p{ID_Continue}.:/-]+(\[.*\])?(, ?\p{ID_Continue}+)*$/u;

/** Every use of a name below `root`, but for a function's uses of its own variables. */
export function mentionsIn(module: Module, root: Syntax): Mention[] {
  const found: Mention[] = [];
  const visit = (node: Syntax, locals: ReadonlySet<string>): void => {
    if (node.imports) return;
    for (const mention of mentionsAt(module, node)) {
      if (mention.node.type !== "identifier" || mention.kind !== "name" || !locals.has(node.text))
        found.push(mention);
    }
    const isBody = node.field === "body" && node.parent?.type === "function_definition";
    const inner = isBody ? localsOf(node) : locals;
    for (const child of node.children) visit(child, inner);
  };
  visit(root, new Set());
  return found;
}

export const mentionsByName = memoizeWeakly((module: Module) =>
  groupBy(mentionsIn(module, module.root), ({ name }) => name),
);

/** Whether the module reaches its own names in ways that reading it cannot follow. */
export const isReflective = memoizeWeakly((module: Module): boolean => {
  const uses = (name: string) => mentionsByName(module).get(name) ?? [];
  const isModuleLookup = ({ node }: Mention) =>
    node.parent?.type === "subscript" || calledName(node.parent?.parent) === "import_module";
  return (
    ["globals", "eval", "exec"].flatMap(uses).some(({ kind }) => kind === "name") ||
    uses("__name__").some(isModuleLookup)
  );
});

export function stemOf(path: string): string {
  return posix.basename(path.replace(/\/__init__\.py$/, ""), ".py");
}

function mentionsAt(module: Module, node: Syntax): Mention[] {
  const mention = (name: string, kind: Mention["kind"]): Mention => ({
    name: name.normalize("NFKC"),
    kind,
    node,
  });
  if (node.type === "identifier") {
    if (node.field === "attribute") return [mention(node.text, "attribute")];
    const isLabel = node.field === "name" && !/parameter$/.test(node.parent?.type ?? "");
    return isLabel ? [] : [mention(node.text, "name")];
  }
  // Outside an import, a dotted name is a pattern of a `match` statement.
  const kind = node.type === "dotted_name" ? "name" : kindOfString(module, node);
  return kind ? (node.text.match(WORD) ?? []).map((word) => mention(word, kind)) : [];
}

function kindOfString(module: Module, node: Syntax): Mention["kind"] | undefined {
  if (node.type !== "string_content") return undefined;
  const isCode = (outer: Syntax) =>
    outer.type === "type" ||
    EVALUATES_STRINGS.test(calledName(outer)) ||
    outer.children[0]?.text === "__all__";
  if (node.text.includes(">>>") || ancestors(node).some(isCode)) return "name";
  const holder = node.parent?.parent;
  // A merged test's rows carry the old names as their ids.
  const isRowId = holder?.type === "keyword_argument" && holder.children[0]?.text === "id";
  if (isRowId || holder?.type === "expression_statement" || !DOTTED_NAMES.test(node.text))
    return undefined;
  // The target of a patch: "tests.test_cart.json", or f"{__name__}.json".
  const isOwnName = node.text.includes(`${stemOf(module.path)}.`) || node.text.startsWith(".");
  return isOwnName && !node.text.includes("/") ? "name" : "quoted";
}

function localsOf(body: Syntax): Set<string> {
  const nodes = descendants(body, (child) => !opensScope(child));
  if (nodes.some(({ type }) => type === "global_statement")) return new Set();
  const imported = nodes
    .flatMap((node) => (node.imports ? itemsOf(node) : []))
    .map(({ binds }) => binds);
  return new Set([...imported, ...nodes.flatMap(writtenBy).map(({ text }) => text)]);
}

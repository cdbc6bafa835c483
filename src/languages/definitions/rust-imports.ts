import type { Declaration, ProjectSource } from "../definition.ts";
import type { Node } from "../parser.ts";
import {
  ancestor,
  childrenOf,
  declared,
  field,
  fieldText,
  isComment,
  lastName,
  wordsIn,
} from "../syntax.ts";

/** A trait is used through its methods, with no mention of its name. */
const STANDARD_TRAITS: Record<string, string> = {
  "io Write": "write writeln write_all write_fmt write_vectored flush by_ref",
  "fmt Write": "write writeln write_str write_char write_fmt",
  "io Read": "read read_exact read_to_end read_to_string read_vectored bytes chain take by_ref",
  "io BufRead": "lines read_line read_until fill_buf consume split skip_until",
  "io Seek": "seek rewind stream_position seek_relative",
  "str FromStr": "from_str",
  "hash Hash": "hash hash_slice",
  "hash Hasher": "finish write write_u8 write_u16 write_u32 write_u64 write_usize",
  "error Error": "source description cause",
  "iter FromIterator": "from_iter",
  "convert TryFrom": "try_from",
  "convert TryInto": "try_into",
};

/** Any other attribute may be a macro that declares names. */
const PLAIN_ATTRIBUTE =
  /^#\[(?:cfg\(|inline|must_use|allow|doc|test\]|repr|derive\((?:(?:Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord)),? ?)+\))/;
const CRATE_FILES = ["lib.rs", "main.rs", "Cargo.toml", ".cargo/config.toml"];
const DENIAL =
  /(?:(?:deny|forbid)\([^)]*\b|-D\W*)(?:warnings|unused|unused_imports)\b|^(?:warnings|unused|unused_imports) *=.*"(?:deny|forbid)"/m;

export function isUse(node: Node): boolean {
  if (node.type === "string_content") return node.text.includes("{");
  if (/^use (?:std|core)::/.test(ancestor(node, ["use_declaration"])?.text ?? "")) return false;
  return !isComment(node) && !/comment/.test(node.parent?.type ?? "");
}

export function usesOf(statement: Node): Declaration[] {
  return leavesOf(field(statement, "argument")).map((leaf) =>
    declared(leaf, statement, wordsUsing(leaf, statement)),
  );
}

/** True for most globs, and for a trait that is used only through methods that we do not know. */
export function hasUnseenUses(statement: Node): boolean {
  const mentioned = new Set(wordsIn(statement.parent?.text.replace(statement.text, "") ?? ""));
  return usesOf(statement).some(({ words = [] }) => !words.some((word) => mentioned.has(word)));
}

/** Whether the file, or its crate, makes an unused import an error. */
export function deniesUnused({ path, tree }: ProjectSource): boolean {
  const folders = path.split("/").map((_, depth, parts) => parts.slice(0, depth));
  const roots = folders.flatMap((folder) => CRATE_FILES.map((name) => [...folder, name].join("/")));
  return [path, ...roots].some((one) => DENIAL.test(tree.read(one)?.text ?? ""));
}

function leavesOf(tree: Node | undefined): Node[] {
  if (tree?.type === "scoped_use_list") return leavesOf(field(tree, "list"));
  if (tree?.type === "use_list") return childrenOf(tree).flatMap(leavesOf);
  return tree ? [tree] : [];
}

function wordsUsing(leaf: Node, statement: Node): string[] {
  if (leaf.type === "use_wildcard") return leaf.text === "super::*" ? outerWords(statement) : [];
  const isSelf = leaf.type === "self";
  const name = lastName(isSelf ? fieldText(leaf.parent?.parent, "path") : leaf.text);
  if (!/^\p{Lu}.*\p{Ll}/u.test(name)) return name === "_" ? [] : [name];

  const methods = Object.entries(STANDARD_TRAITS)
    .filter(([key]) => /\b(?:std|core)::/.test(statement.text) && key.endsWith(` ${name}`))
    .flatMap(([, names]) => names.split(" "));
  if (methods.length > 0) return [name, ...methods];

  // An unused import is a warning, but a missing trait is an error, so a possible trait stays.
  const code = statement.parent?.text ?? "";
  const asTrait = new RegExp(
    `\\b(?:impl|dyn|as|[A-Z](?:\\d?|[a-z]\\w*):|where .*:|derive\\(.*)(?:<.*?>)? ?${name}\\b|\\+ ${name}\\b(?!::|\\()`,
  );
  if (asTrait.test(code.replace(statement.text, ""))) return [];
  const called = code.match(
    new RegExp(`(?<=\\b${name}::)(?!new\\b|from\\b|default\\b)[a-z_]\\w*`, "g"),
  );
  return [name, ...new Set(called)];
}

/** `use super::*` is surely unused once the module shares no name with the code around it. */
function outerWords(statement: Node): string[] {
  const module = statement.parent?.parent;
  const items = childrenOf(module?.parent).filter((item) => item.id !== module?.id);
  const isOpaque = (item: Node) =>
    /macro_invocation|expression_statement|foreign_mod_item/.test(item.type) ||
    (item.type === "attribute_item" && !PLAIN_ATTRIBUTE.test(item.text)) ||
    (item.type === "use_declaration" && /\*|\b\p{Lu}/u.test(item.text));
  if (items.some(isOpaque)) return [];
  const names = items.flatMap((item) =>
    /^(?:use_|extern_crate_)declaration$|^trait_item$/.test(item.type)
      ? wordsIn(item.text)
      : fieldText(item, "name"),
  );
  return [...new Set(names)].filter(Boolean);
}

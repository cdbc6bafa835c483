import { posix } from "node:path";
import { memoizeWeakly } from "../../domain/memo.ts";
import type { Declaration, Language, ProjectSource, Source } from "../definition.ts";
import type { Node } from "../parser.ts";
import {
  childOfType,
  childrenOf,
  declared,
  each,
  field,
  fieldText,
  isComment,
  lastName,
  spanOf,
} from "../syntax.ts";
import { deniesUnused, hasUnseenUses, isUse, usesOf } from "./rust-imports.ts";

const TEST_ATTRIBUTE = /^(?:test|rstest|test_case|test_matrix|quickcheck|proptest|\w+_test)$/;
const TEST_ONLY = /^cfg\((?:all\(\s*)?test\b/;
const ALLOW_UNUSED = "allow(unused_imports)";
const TEST_FILE = /(?:^|\/)tests(?:\/|\.rs$)/;
const HELPERS = [
  "function_item",
  "const_item",
  "static_item",
  "type_item",
  "struct_item",
  "enum_item",
  "macro_definition",
];

/** `#[test]` and its kin: tokio, rstest, test-case, quickcheck, wasm-bindgen. */
export const rust: Language = {
  name: "rust",
  grammars: { rs: "rust" },
  matchers: [{ include: ["*.rs"], contains: /#\[[\w:]*(?:test|quickcheck)/ }],
  blocks: ["source_file", "declaration_list"],
  tests: {
    function_item(node) {
      const name = fieldText(node, "name");
      const isTest = attributesOf(node).some((code) => TEST_ATTRIBUTE.test(lastName(code)));
      return isTest ? { name, symbol: name } : undefined;
    },
  },
  suites: {
    mod_item: (node, source) => ({
      name: fieldText(node, "name"),
      stays: isPrivateTestCode(node, source) ? undefined : "other code may use it",
    }),
  },
  isAttribute: (node) => node.type === "attribute_item",
  isSetup: (item, source) =>
    isPrivateTestCode(item, source) &&
    (/^(?:use_|extern_crate_)declaration$|^inner_attribute_item$/.test(item.type) ||
      HELPERS.includes(item.type) ||
      implementsLocalType(item)),
  declarations: {
    use_declaration: (item, source) => (isRemovable(item, source) ? usesOf(item) : []),
    impl_item(item, source) {
      const name = field(item, "type")?.descendantsOfType("type_identifier")[0];
      const isOwn = name && implementsLocalType(item) && isRemovable(item, source);
      return isOwn ? [{ name, statement: item }] : [];
    },
    ...each(HELPERS, (item, source: ProjectSource): Declaration[] => {
      const name = field(item, "name");
      return name && isRemovable(item, source) ? [declared(name, item)] : [];
    }),
  },
  precautions: (root, source) =>
    (deniesUnused(source) ? root.descendantsOfType("use_declaration") : [])
      .filter((item) => isInModule(item) && isPrivateTestCode(item, source))
      .filter((item) => !attributesOf(item).includes(ALLOW_UNUSED))
      .filter((item) => !isRemovable(item, source) || hasUnseenUses(item))
      .map((item) => ({
        scope: spanOf(item.parent ?? root),
        edit: { start: item.startIndex, end: item.startIndex, text: `#[${ALLOW_UNUSED}] ` },
      })),
  isUse,
  // Only Cargo's own search finds `tests/*.rs`; a `mod` line names every other file.
  needsFile: (path) => !/(?:^|\/)tests\/(?!(?:mod|main|lib)\.rs)[^/]+$/.test(path),
};

function attributesOf(item: Node): string[] {
  const attributes: string[] = [];
  for (let above = item.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (above.type === "attribute_item") attributes.push(above.text.slice(2, -1).trim());
    else if (!isComment(above)) break;
  }
  return attributes;
}

/** Anything else may be production code, or serve the tests of other modules. */
function isPrivateTestCode(item: Node, { path }: Source): boolean {
  const isExported = attributesOf(item).some((code) => /^macro_|no_mangle|ctor|global_/.test(code));
  if (isExported || childOfType(item, "visibility_modifier")) return false;
  for (let inner: Node | null = item; inner; inner = inner.parent) {
    if (attributesOf(inner).some((code) => TEST_ONLY.test(code))) return true;
  }
  return TEST_FILE.test(path) && fieldText(item, "name") !== "main";
}

function isInModule({ parent }: Node): boolean {
  return parent?.type === "source_file" || parent?.parent?.type === "mod_item";
}

function isRemovable(item: Node, source: ProjectSource): boolean {
  const { start, end } = spanOf(item.parent ?? item);
  return (
    isInModule(item) &&
    isPrivateTestCode(item, source) &&
    !attributesOf(item).some((code) => TEST_ATTRIBUTE.test(lastName(code))) &&
    !dependentModules(source).some((at) => start <= at && at < end)
  );
}

/** The offsets of each `mod name;` whose file may use its parent's private items. */
const dependentModules = memoizeWeakly(({ path, text, tree }: ProjectSource) => {
  const folders = [posix.dirname(path), path.slice(0, -".rs".length)];
  return [...text.matchAll(/\bmod (\w+);/g)].flatMap(({ 1: name = "", index }) => {
    const paths = folders.flatMap((folder) => [
      posix.join(folder, `${name}.rs`),
      posix.join(folder, name, "mod.rs"),
    ]);
    const code = paths.map((child) => tree.read(child)?.text ?? "").join("");
    return code === "" || /\b(?:super|crate)::|\bmod \w+;/.test(code) ? index : [];
  });
});

function implementsLocalType(item: Node): boolean {
  const type = item.type === "impl_item" ? lastName(fieldText(item, "type")) : undefined;
  return childrenOf(type ? item.parent : undefined).some(
    (other) => fieldText(other, "name") === type,
  );
}

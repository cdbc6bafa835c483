import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import { inCheckout } from "../checkout.js";

const RUNTIME = "node_modules/web-tree-sitter/web-tree-sitter.wasm";

/** The package and folder that hold each grammar's `tree-sitter-<name>.wasm`. */
const FOLDERS = {
  c_sharp: "tree-sitter-c-sharp",
  cpp: "tree-sitter-cpp",
  dart: "@cursorless/tree-sitter-wasms/out",
  elixir: "tree-sitter-elixir",
  go: "tree-sitter-go",
  java: "tree-sitter-java",
  javascript: "tree-sitter-javascript",
  kotlin: "@tree-sitter-grammars/tree-sitter-kotlin",
  lua: "@tree-sitter-grammars/tree-sitter-lua",
  php: "tree-sitter-php",
  python: "tree-sitter-python",
  ruby: "tree-sitter-ruby",
  rust: "tree-sitter-rust",
  scala: "tree-sitter-scala",
  swift: "@cursorless/tree-sitter-wasms/out",
  tsx: "tree-sitter-typescript",
  typescript: "tree-sitter-typescript",
};

const sourceOf = (name) => `node_modules/${FOLDERS[name]}/tree-sitter-${name}.wasm`;

export const GRAMMAR_SOURCES = [RUNTIME, ...Object.keys(FOLDERS).map(sourceOf)];

// The next level takes ten times as long and saves one per cent.
const compress = (bytes) =>
  promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });

export async function grammars() {
  const compressed = Object.keys(FOLDERS).map(async (name) => [
    `grammars/${name}.wasm.br`,
    await compress(readFileSync(inCheckout(sourceOf(name)))),
  ]);
  return {
    "grammars/runtime.wasm": readFileSync(inCheckout(RUNTIME)),
    ...Object.fromEntries(await Promise.all(compressed)),
  };
}

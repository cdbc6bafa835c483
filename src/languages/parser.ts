import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { brotliDecompressSync } from "node:zlib";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { assetPath } from "../system/assets.ts";

export type { Node, Tree, TreeCursor } from "web-tree-sitter";

/** The tree lives in WebAssembly memory: call its `delete()` when done with it. */
export type Parse = (text: string) => Tree;

const parsers = new Map<string, Promise<Parse>>();
let runtime: Promise<void> | undefined;

/** `grammar` names a file in the bundle's `grammars/` folder, such as `python` or `c_sharp`. */
export function loadParser(grammar: string): Promise<Parse> {
  const parser = parsers.get(grammar) ?? createParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function createParser(grammar: string): Promise<Parse> {
  runtime ??= Parser.init({ wasmBinary: readFileSync(assetPath("grammars", "runtime.wasm")) });
  await runtime;
  if (grammar !== "python") {
    // Optimising the large grammars takes V8 gigabytes. The flags would slow Python down.
    setFlagsFromString("--no-wasm-dynamic-tiering");
    setFlagsFromString("--no-wasm-tier-up");
  }
  const wasm = brotliDecompressSync(readFileSync(assetPath("grammars", `${grammar}.wasm.br`)));
  const parser = new Parser().setLanguage(await Language.load(wasm));
  // Only a cancelled parse gives no tree, and nothing here cancels one.
  return (text) => parser.parse(text) as Tree;
}

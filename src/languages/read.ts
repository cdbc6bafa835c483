import { extname } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import { LIMITS } from "../domain/limits.ts";
import type { Language, Source } from "./definition.ts";
import * as definitions from "./definitions/index.ts";
import { loadParser, type Node } from "./parser.ts";

export const LANGUAGES: readonly Language[] = Object.values(definitions);

export function languageOf(path: ProjectPath): Language | undefined {
  const extension = extname(path).slice(1);
  return LANGUAGES.find((language) => Object.hasOwn(language.grammars, extension));
}

/** The nodes die when `use` returns, so it must return plain data. */
export async function withSyntax<T>(
  language: Language,
  { path, text }: Source,
  use: (root: Node) => T,
): Promise<T> {
  const parse = await loadParser(language.grammars[extname(path).slice(1)] ?? language.name);
  const tree = parse(language.mask?.(text) ?? text);
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** Why a file with this tree must not be edited. */
export function syntaxProblem(root: Node): string | undefined {
  if (!root.hasError) return undefined;
  let node = root;
  for (let depth = 0; depth < LIMITS.syntaxDepth; depth++) {
    const inner = node.children.find((child) => child.hasError);
    if (!inner) break;
    node = inner;
  }
  return `it has a syntax error, or syntax that the parser lacks, near line ${node.startPosition.row + 1}`;
}

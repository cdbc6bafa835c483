import { posix } from "node:path";
import { groupBy } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { doesNothing } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { descendants, type Syntax } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest, Suite } from "../suite.ts";

/** Where a test is run, or picked out, by its name. */
const SCRIPT_OR_SETTINGS =
  /(\.(py|ini|cfg|toml|ya?ml|sh|bat|ps1|mk|txt)|(^|\/)([Mm]akefile|[Jj]ustfile|Dockerfile|Jenkinsfile))$/;
const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const WORD_NOT_DEFINED = /(?<![\p{L}\p{N}_]|\bdef )[\p{L}_][\p{L}\p{N}_]*/gu;

/** For each test that other code calls, imports or lists, one file that does. */
export function findMentions(
  { codebase, tests }: Suite,
  paths: readonly ProjectPath[],
): Map<PythonTest, ProjectPath> {
  const byName = groupBy(tests, ({ definition }) => definition.name);
  // Thousands of files may share a test's name, so each is found through a word of its own.
  const byStemAndName = groupBy(
    tests,
    ({ module, definition }) => `${stemOf(module.path)} ${definition.name}`,
  );
  const mentions = new Map<PythonTest, ProjectPath>();
  const everywhere = new Map<string, ProjectPath>();
  const stems = new Set(tests.map(({ module }) => stemOf(module.path)));

  for (const path of paths.filter((each) => SCRIPT_OR_SETTINGS.test(each))) {
    const text = codebase.tree.read(path)?.text ?? "";
    const words = new Set(text.match(WORD_NOT_DEFINED));
    if (![...words].some((word) => byName.has(word))) continue;
    const module = path.endsWith(".py") ? codebase.module(path) : undefined;
    const names = [...(module ? namesIn(module) : words)].filter((word) => byName.has(word));
    const nearby = [stemOf(path), ...[...words].filter((word) => stems.has(word))];
    for (const name of names) {
      if (!module || stemOf(path) === "conftest") everywhere.set(name, path);
      for (const test of nearby.flatMap((stem) => byStemAndName.get(`${stem} ${name}`) ?? [])) {
        mentions.set(test, path);
      }
    }
  }
  for (const [name, path] of everywhere) {
    for (const test of byName.get(name) ?? []) mentions.set(test, path);
  }
  return mentions;
}

function stemOf(path: ProjectPath): string {
  return posix.basename(path, ".py");
}

/** The words of code and of short strings. Comments, docstrings and sample source do not count. */
function namesIn(module: Module): Set<string> {
  const wordsOf = (node: Syntax): readonly string[] => {
    if (node.imports) return node.imports.flatMap(({ names }) => names.map(({ name }) => name));
    if (node.type === "identifier") return node.field === "name" ? [] : [node.text];
    const text = stringValue(node) ?? "";
    // The id of a merged test's row is no reference to it.
    const isRowId =
      node.parent?.type === "keyword_argument" && node.parent.children[0]?.text === "id";
    return isRowId || (/\s/.test(text) && !text.includes("::")) ? [] : (text.match(WORD) ?? []);
  };
  return new Set(descendants(module.root, (child) => !doesNothing(child)).flatMap(wordsOf));
}

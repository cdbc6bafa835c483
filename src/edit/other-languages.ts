import { groupBy } from "../domain/collections.ts";
import type { Replacement } from "../domain/file-edit.ts";
import type { NewCode } from "../domain/finding.ts";
import { anyOf } from "../domain/patterns.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { indentOf, isBlank, lineAround, lineEndAt } from "../languages/lines.ts";
import { spansToRemove } from "../languages/removal.ts";
import type { FileEditor, TestChange } from "./file-editor.ts";

/** The tests that the file would hold with this text. */
type Rediscover = (text: string) => Promise<TestFile | undefined>;

/** What may open a string of several lines, whose lines indenting would change. */
const MULTILINE_STRING = anyOf(
  [
    /"""|'''|`[^`\n]*$/,
    // A here-document.
    /<<[~<-]?["']?[A-Z]/,
    // The raw strings of Rust and C++, of C#, and of Lua.
    /\b[rR]#*"[^"\n]*$/,
    /@"/,
    /\[=*\[[^\]\n]*$/,
  ],
  "m",
);

export function otherLanguageEditor(
  file: TestFile,
  tree: SourceTree,
  rediscover: Rediscover,
): FileEditor {
  const rewritesOf = (changes: readonly TestChange[]) =>
    changes.flatMap(({ test, newCode }) =>
      newCode ? [{ ...test.span, text: indented(file.text, test.span.start, newCode) }] : [],
    );

  return {
    obstacle({ newCode }) {
      const missing = newCode?.imports.find((line) => !file.text.includes(line.trim()));
      return missing && `has new code that needs \`${missing}\`; add that to the file first`;
    },

    newNames: () => [],

    async edit(changes) {
      const rewrites = rewritesOf(changes);
      const deleted = changes.filter(({ newCode }) => !newCode).map(({ test }) => test);
      const removal = await spansToRemove(file, deleted, tree, rewrites);
      return { ...removal, replacements: [...removal.replacements, ...rewrites] };
    },

    async isSound(text, changes) {
      const edited = await rediscover(text);
      if (edited?.uneditable) return false;
      const changed = new Set(changes.map(({ test }) => test));
      const unmatched = groupBy(edited?.cases ?? [], ({ hash }) => hash);
      const stays = file.cases.filter((test) => !changed.has(test));
      if (!stays.every(({ hash }) => unmatched.get(hash)?.pop())) return false;
      const added = [...unmatched.values()]
        .flat()
        .map(({ span }) => text.slice(span.start, span.end));
      return holdOnly(rewritesOf(changes), added);
    },
  };
}

/** Whether the new code is made of these tests and comments, and of nothing else. */
function holdOnly(rewrites: readonly Replacement[], tests: readonly string[]): boolean {
  const rests = rewrites.map(({ text }) => text);
  for (const test of tests) {
    const index = rests.findIndex((rest) => rest.includes(test));
    if (index < 0) return false;
    rests[index] = rests[index]?.replace(test, "") ?? "";
  }
  const isFiller = (rest: string) => /^[\s;]*$/.test(rest.replace(/(\/\/|# |-- ).*/g, ""));
  return rests.every((rest, index) => rest !== rewrites[index]?.text && isFiller(rest));
}

function indented(source: string, offset: number, { code }: NewCode): string {
  const margin = MULTILINE_STRING.test(code) ? "" : indentOf(lineAround(source, offset).text);
  return code
    .trim()
    .split(/\r?\n/)
    .map((line, index) => (index === 0 || isBlank(line) ? line : margin + line))
    .join(lineEndAt(source, offset));
}

import { DEFAULTS } from "../../src/config/defaults.ts";
import { discoverTests } from "../../src/languages/discover.ts";
import { spansToRemove } from "../../src/languages/removal.ts";
import { loadCases } from "../support/cases.js";

/**
 * A case's header names every test as `keep`, `delete` or `refused` (asked for, and must stay).
 * Its files are diffs: a line starts with `-` if deletion removes it, and `+` if it adds it.
 */
export const CASES = loadCases("languages").map(({ name, header, files }) => ({
  name,
  kept: header("keep"),
  deleted: header("delete"),
  refused: header("refused"),
  before: mapFiles(files, (diff) => diff.replace(/^\+.*\n/gm, "").replace(/^[ -]/gm, "")),
  after: mapFiles(files, (diff) => diff.replace(/^-.*\n/gm, "").replace(/^[ +]/gm, "") || null),
}));

export function mapFiles(files, change) {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text === null ? null : change(text)]),
  );
}

/** A file whose text is null does not exist. */
export function treeOf(files) {
  const has = (path) => typeof files[path] === "string";
  const read = (path) => (has(path) ? { text: files[path], encoding: "utf8" } : undefined);
  return { paths: Object.keys(files).filter(has).sort(), has, read };
}

export async function testsIn(files, settings) {
  const found = await discoverTests(treeOf(files), { ...DEFAULTS, ...settings });
  return found.flatMap(({ cases }) => cases);
}

export async function deleteTests(files, isWanted, settings) {
  const tree = treeOf(files);
  const result = { files: { ...files }, refused: [] };
  for (const file of await discoverTests(tree, { ...DEFAULTS, ...settings })) {
    const removal = await spansToRemove(file, file.cases.filter(isWanted), tree);
    const text = removal.replacements.reduceRight(
      (whole, edit) => whole.slice(0, edit.start) + edit.text + whole.slice(edit.end),
      file.text,
    );
    result.files[file.path] = removal.removesFile ? null : text;
    result.refused.push(...removal.refused);
  }
  return result;
}

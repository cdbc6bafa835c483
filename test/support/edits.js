import { createEditPlanner } from "../../src/commands/edits.ts";
import { DEFAULTS } from "../../src/config/defaults.ts";
import { sumUsage } from "../../src/domain/usage.ts";
import { applyEdit } from "../../src/edit/apply-edit.ts";
import { discoverTests } from "../../src/languages/discover.ts";
import { contextHashes } from "../../src/rules/context-hashes.ts";
import { workingTree } from "../../src/system/trees.ts";

export function memoryTree(files) {
  return {
    paths: Object.keys(files).sort(),
    has: (path) => path in files,
    read: (path) => (path in files ? { text: files[path], encoding: "utf8" } : undefined),
  };
}

/**
 * Findings as an audit of the tree would store them. Each spec is a test's name, to be deleted, or
 * `{ test, code, imports, reliesOn, ...fields }`; a list of tests with `code` is a merge.
 */
export async function findingsFor(tree, specs) {
  const files = await discoverTests(tree, DEFAULTS);
  const hashes = await contextHashes(tree, files);
  const located = files.flatMap((file) => file.cases.map((test) => ({ file, test })));
  const locate = (name) => {
    const found = located.findLast(({ test }) => test.id.endsWith(`::${name}`) || test.id === name);
    if (!found) throw new Error(`No test is named ${name}`);
    return found;
  };
  const subject = ({ test }) => ({
    test: test.id,
    testHash: test.hash,
    contextHash: hashes.get(test.id),
  });

  return specs.flatMap((spec) => {
    const {
      test: named,
      code,
      imports = [],
      author = "model",
      reliesOn = [],
      ...fields
    } = typeof spec === "string" ? { test: spec } : spec;
    const isMerge = Array.isArray(named);
    return [named].flat().map((name) => {
      const { file, test } = locate(name);
      return {
        ...subject({ test }),
        id: name,
        path: file.path,
        language: file.language,
        startLine: test.startLine,
        endLine: test.endLine,
        action: isMerge ? "merge" : code ? "rewrite" : "delete",
        category: "duplicate",
        reason: "Made up for a test.",
        confidence: "high",
        grade: code && author === "model" ? "judged" : "proven",
        source: "rule",
        coveredBy: reliesOn[0] ? locate(reliesOn[0]).test.id : null,
        mergeGroup: isMerge ? named.join("+") : null,
        reliesOn: reliesOn.map((guard) => subject(locate(guard))),
        newCode: code && { code, imports, author, hasRun: false },
        ...fields,
      };
    });
  });
}

export function plannerFor(tree, { settings, known, promises } = {}) {
  return createEditPlanner({ settings: { ...DEFAULTS, ...settings } }, tree, known, promises);
}

/** Audits `files` in memory, then edits them with the changes in `since`. A removed file is null. */
export async function edited(files, specs, { since, ...options } = {}) {
  const audited = memoryTree(files);
  const tree = since ? memoryTree({ ...files, ...since }) : audited;
  const plan = await (await plannerFor(tree, options))(await findingsFor(audited, specs));
  const texts = plan.edits.map((edit) => [
    edit.path,
    edit.removesFile ? null : applyEdit(tree.read(edit.path).text, edit).text,
  ]);
  return {
    ...plan,
    files: Object.fromEntries(texts),
    reasons: plan.skipped.map(({ reason }) => reason),
  };
}

/** Stores a report with these findings, as if an audit of the repository had made them. */
export async function storeFindings(repo, specs) {
  const findings = await findingsFor(workingTree(repo.root), specs);
  const report = { version: 1, createdAt: "", model: null, files: [], notices: [], findings };
  repo.write({
    ".tests-diet/.gitignore": "*\n",
    ".tests-diet/tests-diet.json": JSON.stringify({ ...report, usage: sumUsage([]) }),
  });
}

/** Splits text whose lines start with `-` (before only) or `+` (after only) into both versions. */
export function beforeAndAfter(marked) {
  const lines = marked.replace(/^\n/, "").split(/(?<=\n)/);
  const side = (other) =>
    lines
      .filter((line) => !line.startsWith(other))
      .map((line) => line.replace(/^[-+]/, ""))
      .join("");
  return { before: side("+"), after: side("-") };
}

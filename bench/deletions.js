// Deletes each pytest test of a repository, one at a time and only in memory. Python itself then
// checks that the file compiles, holds exactly the other tests, and has lost no name that it uses.
// Usage: node bench/deletions.js REPOSITORY [PYTHON]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Readable } from "node:stream";
import { CHECKOUT, VENV_BIN } from "../test/support/paths.js";
import { importSource } from "./support/source.js";

const [repository, python = join(VENV_BIN, "python")] = process.argv.slice(2);
if (!repository) throw new Error("Usage: node bench/deletions.js REPOSITORY [PYTHON]");

const { applyEdit, createEditPlanner, discoverTests, openProject, workingTree } =
  await importSource(
    "commands/edits.ts",
    "config/project.ts",
    "edit/apply-edit.ts",
    "languages/discover.ts",
    "system/trees.ts",
  );

const project = await openProject({ cwd: repository, root: "." });
const tree = workingTree(project.root);
const files = (await discoverTests(tree, project.settings)).filter(
  ({ language }) => language === "python",
);
const plan = await createEditPlanner(project, tree);
const refusals = [];
let planningMs = 0;

async function* messages() {
  for (const { path, language, text, cases } of files) {
    const tests = cases.map(({ name, span }) => [name, text.slice(span.start, span.end)]);
    yield `${JSON.stringify({ path, text, tests })}\n`;
    for (const [index, { id, hash }] of cases.entries()) {
      const finding = {
        id,
        test: id,
        testHash: hash,
        path,
        language,
        action: "delete",
        reliesOn: [],
      };
      const start = performance.now();
      // As a preview, so that the planner's own parse of the result hides no bad edit.
      const { edits, skipped } = await plan([finding], { preview: true });
      planningMs += performance.now() - start;
      if (skipped[0]) refusals.push(`${path}: ${skipped[0].reason}`);
      else yield `${JSON.stringify({ deleted: index, text: applyEdit(text, edits[0]).text })}\n`;
    }
  }
}

const checker = spawn(python, [join(CHECKOUT, "bench", "support", "check_deletions.py")], {
  stdio: ["pipe", "inherit", "inherit"],
});
Readable.from(messages()).pipe(checker.stdin);
[process.exitCode] = await once(checker, "close");

const total = files.reduce((sum, { cases }) => sum + cases.length, 0);
for (const refusal of refusals) console.log(`refused ${refusal}`);
console.log(
  `${total} tests in ${files.length} files, ${refusals.length} refused; ` +
    `planning took ${(planningMs / total).toFixed(2)} ms a test`,
);

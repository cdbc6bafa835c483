// Scores a model on the model-labelled tests in test/cases/labelled.
// Usage: node bench/score.js [audit flags, such as --model provider/id]
import { join } from "node:path";
import { loadCases } from "../test/support/cases.js";
import { withCleanup } from "../test/support/cleanup.js";
import { DIST } from "../test/support/paths.js";
import { createRepo, run } from "../test/support/repo.js";

const ACTIONS = ["keep", "delete", "merge", "rewrite"];
const NO_VERDICT = "none";

async function auditCase(t, { files, header }) {
  const repo = createRepo(t, files);
  // Unlike a test, this runs with the caller's keys and Pi setup.
  const env = { ...process.env, PATH: repo.env.PATH };
  const args = [join(DIST, "cli.js"), "audit", ...process.argv.slice(2)];
  const { stderr } = await run(process.execPath, args, { cwd: repo.root, env });
  if (!repo.exists(".tests-diet/tests-diet.json")) throw new Error(stderr);
  process.stderr.write(stderr);
  const report = JSON.parse(repo.read(".tests-diet/tests-diet.json"));
  const answers = ACTIONS.flatMap((label) =>
    header(label)
      .flatMap((names) => names.split(" | "))
      .map((name) => {
        const finding = report.findings.find(({ test }) => test.endsWith(`::${name}`));
        return { label, said: finding?.action ?? NO_VERDICT, byRule: finding?.source === "rule" };
      }),
  );
  return { report, answers };
}

const results = [];
for (const labelled of loadCases("labelled"))
  results.push(await withCleanup((t) => auditCase(t, labelled)));

const all = results.flatMap((result) => result.answers);
const answers = all.filter(({ byRule }) => !byRule);
const count = (matches) => answers.filter(matches).length;
const total = (field) => results.reduce((sum, { report }) => sum + report.usage[field], 0);
const row = (label) =>
  Object.fromEntries(
    [...ACTIONS, NO_VERDICT].map((said) => [
      said,
      count((a) => a.label === label && a.said === said),
    ]),
  );

console.log(`${results[0].report.model}; rows are labels, columns are its verdicts`);
console.table(Object.fromEntries(ACTIONS.map((label) => [label, row(label)])));
console.log(`agrees on ${count(({ label, said }) => label === said)} of ${answers.length}`);
console.log(`wrong deletions: ${count(({ label, said }) => said === "delete" && label !== said)}`);
console.log(`left out, since a rule decided them: ${all.length - answers.length}`);
console.log(`${total("requests")} requests, $${total("cost").toFixed(4)}`);

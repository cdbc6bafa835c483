// Times the audit of a pull request that touches 20 tests, with evidence and an instant model.
// Usage: node bench/pull-request-audit.js REPOSITORY [TESTS]
//
// It works on a copy, so REPOSITORY must hold a .venv that imports the code beside it. The map is
// recorded first, as the default branch's run would have done. The touched tests are spread evenly
// over the suite, and the model asks to delete all of them, so that each needs its full evidence.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { judging, startModel } from "../test/support/model-server.js";
import { DIST } from "../test/support/paths.js";
import { run } from "../test/support/repo.js";

const [repository, count = 20] = process.argv.slice(2);
if (!repository) throw new Error("See the usage in this file.");

const scratch = mkdtempSync(join(tmpdir(), "tests-diet-bench-"));
const root = join(scratch, "repository");
const model = await startModel(judging(() => ({ action: "delete" })));

async function cli(...args) {
  const env = { ...process.env, ...model.env, HOME: scratch };
  return (await run(process.execPath, [join(DIST, "cli.js"), ...args], { cwd: root, env })).stdout;
}

/** Adds a statement to the end of the test, on a line that exists, so that no other test moves. */
function touch({ path, endLine }) {
  const lines = readFileSync(join(root, path), "utf8").split("\n");
  lines[endLine - 1] = lines[endLine - 1].replace(/\s*(# .*)?$/, "; pass");
  writeFileSync(join(root, path), lines.join("\n"));
}

try {
  cpSync(repository, root, { recursive: true, verbatimSymlinks: true });
  await cli("record");
  const { files } = JSON.parse(await cli("plan", "--json"));
  const cases = files.flatMap(({ path, language, cases }) =>
    language === "python" ? cases.map((each) => ({ path, ...each })) : [],
  );
  for (let index = 0.5; index < count; index += 1) {
    touch(cases[Math.floor((index * cases.length) / count)]);
  }
  const base = execFileSync("git", ["rev-parse", "HEAD"], { cwd: root, encoding: "utf8" }).trim();

  const started = performance.now();
  const { findings } = JSON.parse(await cli("audit", "--base", base, "--json"));
  const seconds = (performance.now() - started) / 1000;

  for (const { grade, test, evidence } of findings) console.log(grade, test, evidence?.summary);
  const graded = (grade) => `${findings.filter((each) => each.grade === grade).length} ${grade}`;
  const grades = ["proven", "measured", "lossy", "judged"].map(graded).join(", ");
  console.log(`${findings.length} tests in ${seconds.toFixed(1)} s: ${grades}`);
} finally {
  model.close();
  rmSync(scratch, { recursive: true, force: true });
}

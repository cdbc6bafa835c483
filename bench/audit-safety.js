// Checks that `audit --no-model` and `apply` lose no line of coverage, and no kill among the
// mutants that neither of them tried. Exits with 1 if they do.
// Usage: node bench/audit-safety.js REPOSITORY [--source src] [--mutants 300] [--evidence-seconds N]
//
// It works on copies, so REPOSITORY must hold a .venv that imports the code beside it, with
// pytest-cov: lines are counted by coverage.py, not by our own recorder. The mutants are a fixed
// random sample from the lines that the removed and merged tests ran. On a small project the audit
// tries them all: `--evidence-seconds 0` then leaves every one for this check.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { DIST, VENV_BIN } from "../test/support/paths.js";
import { run } from "../test/support/repo.js";
import { diet, judgeMutants } from "./support/judge-mutants.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    source: { type: "string", default: "src" },
    mutants: { type: "string", default: "300" },
    "evidence-seconds": { type: "string" },
  },
});
if (positionals.length !== 1) throw new Error("See the usage in this file.");

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });

async function cli(root, ...args) {
  const { code, stderr } = await run(process.execPath, [join(DIST, "cli.js"), ...args], {
    cwd: root,
  });
  if (code !== 0) throw new Error(`${args[0]} exited with ${code}: ${stderr}`);
}

async function runSuite(root) {
  const report = `${root}.json`;
  const python = join(root, ".venv", basename(VENV_BIN), "python");
  const args = ["-m", "pytest", "-q", `--cov=${options.source}`, `--cov-report=json:${report}`];
  const { stdout } = await run(python, args, { cwd: root });
  const lines = Object.entries(readJson(report).files).flatMap(([path, { executed_lines }]) =>
    executed_lines.map((line) => `${path}:${line}`),
  );
  const failures = new Set(stdout.match(/^(FAILED|ERROR) \S+/gm));
  return { lines: new Set(lines), failures, summary: stdout.trim().split("\n").at(-1) };
}

async function open(root) {
  const project = await diet.openProject({ cwd: root });
  const goal = { tests: [], seconds: 0, findsWitnesses: false };
  return { project, ...(await diet.learn(project, goal, {})) };
}

function mutantsTried(root) {
  const cache = join(root, ".tests-diet", "evidence.json");
  const tests = existsSync(cache) ? Object.values(readJson(cache).tests) : [];
  return tests.flatMap(({ verdicts }) => Object.values(verdicts).flat());
}

const scratch = mkdtempSync(join(tmpdir(), "tests-diet-bench-"));
try {
  // Some suites write to the home folder.
  process.env.HOME = join(scratch, "home");
  mkdirSync(process.env.HOME);
  const [oldRoot, newRoot] = ["before", "after"].map((name) => join(scratch, name));
  copy(positionals[0], newRoot);
  if (options["evidence-seconds"]) {
    const settings = { evidenceSeconds: Number(options["evidence-seconds"]) };
    writeFileSync(join(newRoot, "tests-diet.config.json"), JSON.stringify(settings));
  }
  await cli(newRoot, "audit", "--no-model");
  copy(newRoot, oldRoot);
  await cli(newRoot, "apply", "--force");

  const [before, after] = [await open(oldRoot), await open(newRoot)];
  const gone = [...before.suite.tests.keys()].filter((test) => !after.suite.tests.has(test));
  const tried = new Set([oldRoot, newRoot].flatMap(mutantsTried));
  // An id is a hash, so its order is as good as a shuffle.
  const unseen = [...new Set(gone.flatMap(before.planner.planFor))]
    .filter(({ id }) => !tried.has(id))
    .sort((a, b) => a.id.localeCompare(b.id))
    .slice(0, Number(options.mutants));

  const wasGone = new Set(gone);
  const oldVerdict = await judgeMutants(before.project, before.suite, unseen, (mutant) =>
    [...before.planner.runnersOf(mutant)].filter(([test]) => wasGone.has(test)),
  );
  const killed = unseen.filter((mutant) => oldVerdict(mutant) === "killed");
  const added = [...after.suite.tests.keys()].filter((test) => !before.suite.tests.has(test));
  const newVerdict = await judgeMutants(after.project, after.suite, killed, (mutant) =>
    [...before.planner.runnersOf(mutant).keys(), ...added].map((test) => [
      test,
      after.suite.passingRows(test),
    ]),
  );
  const lostKills = killed.filter((mutant) => newVerdict(mutant) !== "killed");

  const [oldRun, newRun] = [await runSuite(oldRoot), await runSuite(newRoot)];
  const lostLines = [...oldRun.lines].filter((line) => !newRun.lines.has(line));
  const broken = [...newRun.failures].filter((failure) => !oldRun.failures.has(failure));

  console.log(`before: ${oldRun.summary}\nafter: ${newRun.summary}`);
  console.log(`${gone.length} test functions gone, ${added.length} added; ${broken.length} broken`);
  console.log(`${lostLines.length} of ${oldRun.lines.size} covered lines lost`);
  console.log(
    `${lostKills.length} of ${killed.length} kills lost, among ${unseen.length} mutants that the audit did not try (it tried ${tried.size})`,
  );
  for (const loss of [...broken, ...lostLines]) console.log(loss);
  for (const mutant of lostKills) console.log(newVerdict(mutant), diet.faultOf(mutant));
  if (broken.length + lostLines.length + lostKills.length > 0) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

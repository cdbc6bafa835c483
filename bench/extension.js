// Times the extension inside the real pi, which a scripted model drives.
// Usage: node bench/extension.js [REPOSITORY] [--rounds N]
//
// Without a repository: loading, and a repeated selection, on a generated project of 1,000 files.
// With one (a clean checkout, whose `python` is on PATH): edit-and-test rounds, with run_tests and
// with `pytest -q` through bash. Each round edits another function, and the edit is then undone.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CHECKOUT } from "../test/support/paths.js";
import { findNodeForPi, startPi } from "../test/support/pi.js";
import { cleanEnv } from "../test/support/repo.js";
import { generateRepository } from "./generate.js";

const REPEATS = 11;
const MODULES_WITH_A_TEST_FILE_EACH = 500;
const EDITS = { green: "id(0)", red: 'raise RuntimeError("planted")' };
const NOT_SOURCE =
  /(^|\/)(tests?|testing|docs?|examples?|benchmarks?)\/|(^|\/)(conftest|setup)\.py$/;

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "8" } },
  allowPositionals: true,
});
const node = findNodeForPi();
if (!node) throw new Error("pi needs Node 22.19 or later. Put one on PATH.");
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "tests-diet-")));

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const figures = (numbers) => ({
  median: Math.round(median(numbers)),
  mean: Math.round(mean(numbers)),
  most: Math.round(Math.max(...numbers)),
});

function piWith(cwd, env, ...extensions) {
  return startPi(node, { cwd, env, args: extensions.flatMap((path) => ["-e", path]) });
}

async function timed(pi, tool, input) {
  const text = await pi.use(tool, input);
  const { durationMs } = pi.records.findLast(({ type }) => type === "tool_execution_end");
  return { text, ms: durationMs };
}

/** An extension that says when pi loads it and when its session starts. */
function clock(name) {
  const path = join(scratch, `${name}.mjs`);
  const source = `export default (pi) => {
    const loaded = performance.now();
    pi.on("session_start", (_, { ui }) => ui.notify(String(loaded + performance.now())));
  };`;
  writeFileSync(path, source);
  return path;
}

/** pi takes extensions in order, so the time between two clocks is that of the one between them. */
async function loadTime(cwd, env) {
  const pi = await piWith(
    cwd,
    env,
    clock("before"),
    join(CHECKOUT, "dist/extension.js"),
    clock("after"),
  );
  await pi.send("get_state");
  await pi.close();
  const [before, after] = pi.records.filter(({ method }) => method === "notify");
  return Number(after.message) - Number(before.message);
}

async function repeat(measure) {
  const samples = [];
  for (let round = 0; round < REPEATS; round++) samples.push(await measure(round));
  return figures(samples);
}

async function measureOverheads() {
  const root = join(scratch, "generated");
  generateRepository(root, MODULES_WITH_A_TEST_FILE_EACH);
  const env = cleanEnv(scratch);
  const pi = await piWith(root, env, CHECKOUT);
  // No test depends on this module, so the whole call is selection and pytest never starts.
  const select = async (round) => {
    await pi.use("write", { path: "shop/draft.py", content: `RATE = ${round}\n` });
    const { text, ms } = await timed(pi, "run_tests");
    if (!text.startsWith("No tests to run")) throw new Error(`Expected no test to run: ${text}`);
    return ms;
  };
  const rows = { "first selection": figures([await select(REPEATS)]) };
  rows["repeated selection, no map"] = await repeat(select);
  await pi.use("run_tests", { all: true });
  rows["repeated selection, with a map"] = await repeat(select);
  await pi.close();

  rows.loading = await repeat(() => loadTime(root, env));
  writeFileSync(join(root, "tests-diet.config.json"), '{ "testDirs": ["tests"] }');
  rows["loading, with a settings file"] = await repeat(() => loadTime(root, env));
  console.log("Milliseconds, on 1,000 files");
  console.table(rows);
}

/** `return` statements spread evenly over the project's source, chosen without looking at tests. */
function editSites(root, count) {
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
  if (git("status", "--porcelain", "--untracked-files=no")) throw new Error(`${root} has changes`);
  const sites = git("grep", "-nE", "^ +return ", "--", "*.py")
    .split("\n")
    .map((match) => match.split(":"))
    .filter(([path, line]) => line && !NOT_SOURCE.test(path));
  return Array.from({ length: count }, (_, index) => {
    const [path, line] = sites[Math.floor(((index + 0.5) * sites.length) / count)];
    return { path: join(root, path), line: Number(line) };
  });
}

async function withEdit(pi, { path, line }, statement, measure) {
  const original = readFileSync(path, "utf8");
  const lines = original.split("\n");
  lines.splice(line - 1, 0, /^ +/.exec(lines[line - 1])[0] + statement);
  try {
    await pi.use("write", { path, content: lines.join("\n") });
    return await measure();
  } finally {
    writeFileSync(path, original);
  }
}

async function measureRounds(root, count) {
  const sites = editSites(root, count);
  // Each pi keeps its model's address in its home folder. pytest runs as it does for the user.
  const envOf = (name) => ({
    ...cleanEnv(mkdtempSync(join(scratch, name))),
    PATH: process.env.PATH,
    PYTEST_ADDOPTS: undefined,
    PYTHONDONTWRITEBYTECODE: undefined,
  });
  const ours = await piWith(root, envOf("ours"), CHECKOUT);
  const plain = await piWith(root, envOf("plain"));
  const recording = await timed(ours, "run_tests", { all: true });
  console.log(`Recording the map took ${Math.round(recording.ms)} ms: ${recording.text}`);
  for (const [kind, statement] of Object.entries(EDITS)) {
    const rounds = [];
    for (const site of sites) {
      const round = await withEdit(ours, site, statement, async () => ({
        run_tests: await timed(ours, "run_tests"),
        "pytest -q": await timed(plain, "bash", { command: "python -m pytest -q" }),
      }));
      rounds.push(round);
      // Undoing is a change too, and must not be charged to the next round.
      await ours.use("run_tests");
    }
    report(kind, rounds);
  }
  await Promise.all([ours.close(), plain.close()]);
}

function report(kind, rounds) {
  const failures = ({ text }) => [...text.matchAll(/(\d+) failed/g)].at(-1)?.[1] ?? 0;
  const rows = Object.keys(rounds[0]).flatMap((way) => [
    [`${way}, ms`, figures(rounds.map((round) => round[way].ms))],
    [`${way}, characters`, figures(rounds.map((round) => round[way].text.length))],
    [`${way}, failed tests`, figures(rounds.map((round) => Number(failures(round[way]))))],
  ]);
  console.log(`${rounds.length} ${kind} edits. pi itself cuts bash's output at 50 KB.`);
  console.table(Object.fromEntries(rows));
}

try {
  const [repository] = positionals;
  if (repository) await measureRounds(resolve(repository), Number(values.rounds));
  else await measureOverheads();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { judging, startModel } from "../../test/support/model-server.js";
import { cleanEnv, run, scratchFolder } from "../../test/support/repo.js";
import { generateRepository } from "../generate.js";
import { CLI } from "../selection/workspace.js";

const ONE_LINE_RETURN = /^( +)return [^\n([{]*(\([^()\n]*\))?\n/m;
const NOT_SOURCE = /(^|\/)(tests?|docs?|examples?|benchmarks?|tools|scripts)\//;
const TESTS_PER_COPY = 100;
const TESTS_PER_DELETION = 50;
const TESTS_IN_A_PULL_REQUEST = 20;

/**
 * A throwaway clone of the target, and the changes that the rows make to it, as texts by path.
 * So that every project gives an audit work in proportion to its size, one test in 100 is
 * committed twice, and the scripted model says to delete one in 50.
 */
export async function openSubject(t, target, python) {
  const scratch = scratchFolder(t);
  const root = join(scratch, "repository");
  if (/^\d+$/.test(target)) generateRepository(root, Number(target));
  else execFileSync("git", ["clone", resolve(target), root], { stdio: "pipe" });
  const env = {
    ...cleanEnv(scratch),
    PATH: `${dirname(resolve(python))}${delimiter}${process.env.PATH}`,
    // Each checkout must win over the one that the environment has installed.
    PYTHONPATH: existsSync(join(root, "src")) ? "src" : ".",
    PYTHONDONTWRITEBYTECODE: undefined,
    PYTEST_ADDOPTS: undefined,
  };
  const git = (...args) =>
    execFileSync("git", args, {
      cwd: root,
      env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
  const read = (path) => readFileSync(join(root, path), "utf8");
  const write = (changes) => {
    for (const [path, text] of Object.entries(changes)) writeFileSync(join(root, path), text);
  };

  // The module that was touched last, which favours neither a leaf nor the core.
  const source = git("log", "--name-only", "--format=", "--", "*.py")
    .split("\n")
    .filter((path) => path && !NOT_SOURCE.test(path))
    .find((path) => existsSync(join(root, path)) && ONE_LINE_RETURN.test(read(path)));
  const inserting = (code) => ({
    [source]: read(source).replace(ONE_LINE_RETURN, `$1${code}\n$&`),
  });

  const tests = await listTests(root, env);
  const copies = spread(tests, Math.ceil(tests.length / TESTS_PER_COPY));
  const added = spread(tests, TESTS_IN_A_PULL_REQUEST);
  write(withCopies(read, copies, "again"));
  git("commit", "--all", "--message=Repeat some tests");

  const model = await startModel(judging((id) => (isDropped(id) ? { action: "delete" } : {})));
  t.onTestFinished(model.close);
  return {
    root,
    scratch,
    env,
    git,
    write,
    model,
    meter: nodeMeter(join(scratch, "usage.json")),
    changes: {
      none: {},
      comment: { [source]: `${read(source)}# A comment.\n` },
      statement: inserting("id(0)"),
      fault: inserting('raise RuntimeError("planted")'),
      tests: withCopies(read, added, "once_more"),
    },
  };
}

/** A Node process that is started with `env` leaves its usage for `take`. */
function nodeMeter(file) {
  const preload = new URL("report-usage.js", import.meta.url);
  return {
    env: { NODE_OPTIONS: `--import=${preload}`, BENCH_USAGE_FILE: file },
    take() {
      const usage = JSON.parse(readFileSync(file, "utf8"));
      rmSync(file);
      return usage;
    },
  };
}

async function listTests(root, env) {
  const { stdout } = await run(process.execPath, [CLI, "plan", "--json"], { cwd: root, env });
  return JSON.parse(stdout)
    .files.filter(({ language }) => language === "python")
    .flatMap(({ path, cases }) => {
      const lines = readFileSync(join(root, path), "utf8").split("\n");
      return cases.map(({ startLine, endLine }) => ({
        path,
        code: `\n${lines.slice(startLine - 1, endLine).join("\n")}\n`,
      }));
    });
}

function spread(items, count) {
  const at = (index) => items[Math.floor(((index + 0.5) * items.length) / count)];
  return [...new Set(Array.from({ length: count }, (_, index) => at(index)))];
}

function withCopies(read, tests, suffix) {
  const texts = {};
  for (const { path, code } of tests) {
    const copy = code.replace(/def test\w*/, `$&_${suffix}`);
    texts[path] = (texts[path] ?? read(path)).replace(code, () => code + copy);
  }
  return texts;
}

function isDropped(id) {
  return createHash("sha256").update(id).digest().readUInt32BE() % TESTS_PER_DELETION === 0;
}

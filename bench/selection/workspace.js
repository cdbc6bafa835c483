import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const HERE = dirname(fileURLToPath(import.meta.url));
export const CLI = resolve(HERE, "../../dist/cli.js");

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tests-diet-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A throwaway clone of a repository, in which commands run under the spy. */
export function openWorkspace(repository, python) {
  const scratch = scratchFolder();
  const root = join(scratch, "repo");
  const log = join(scratch, "spy.jsonl");
  execFileSync("git", ["clone", "--quiet", resolve(repository), root]);
  const env = {
    ...process.env,
    PATH: `${dirname(python)}${delimiter}${process.env.PATH}`,
    // The clone must win over the checkout that the environment has installed.
    PYTHONPATH: [existsSync(join(root, "src")) ? join(root, "src") : root, HERE].join(delimiter),
    PYTEST_PLUGINS: "bench_spy",
    PYTEST_ADDOPTS: `${process.env.PYTEST_ADDOPTS ?? ""} --continue-on-collection-errors`,
    // Every tool gets the bytecode that a developer's machine would have.
    PYTHONDONTWRITEBYTECODE: "",
    PYTHONHASHSEED: "0",
    BENCH_LOG: log,
    TESTMON_DATAFILE: join(scratch, "testmondata"),
  };

  function run(program, args, timeout) {
    writeFileSync(log, "");
    const start = performance.now();
    const options = { cwd: root, env, timeout, killSignal: "SIGKILL", maxBuffer: 2 ** 30 };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    const seconds = (performance.now() - start) / 1000;
    const sessions = readFileSync(log, "utf8").split("\n").filter(Boolean);
    const ran = new Map(sessions.flatMap((line) => Object.entries(JSON.parse(line))));
    const failed = new Set([...ran].flatMap(([id, [hasFailed]]) => (hasFailed ? id : [])));
    return { status, seconds, ran, failed, stdout: `${stdout}`, stderr: `${stderr}` };
  }
  return {
    root,
    scratch,
    env,
    run,
    git: (...args) =>
      execFileSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 }).trim(),
    pytest: (args = [], timeout) =>
      run(python, ["-m", "pytest", "-q", "--tb=short", ...args], timeout),
    cli: (command, ...args) => run(process.execPath, [CLI, command, "--python", python, ...args]),
  };
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

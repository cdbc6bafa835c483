import { existsSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { VENV, VENV_BIN } from "../support/paths.js";
import { needProgram } from "../support/programs.js";

/** Runs `test` or `record`. `failed` also holds the files that could not be collected. */
export async function outcomesOf(repo, command, ...args) {
  const { code, stdout, stderr } = await repo.cli(command, "--json", ...args);
  if (!stdout) throw new Error(stderr);
  const { run, selection } = JSON.parse(stdout);
  const failed = run.results.filter(({ outcome }) => outcome === "failed").map(({ id }) => id);
  return {
    code,
    selection,
    ran: run.results.map(({ id }) => id),
    failed: [...failed, ...run.collectionErrors.map(({ path }) => path)],
  };
}

/** The recorded tests that would run, or "all". */
export async function selectedIn(repo, ...args) {
  const { stdout, stderr } = await repo.cli("affected", "--json", ...args);
  if (!stdout) throw new Error(stderr);
  const { kind, files = [] } = JSON.parse(stdout);
  return kind === "all" ? kind : files.flatMap(({ tests }) => tests.map(({ id }) => id));
}

/** Lines are recorded in one way up to Python 3.11, and in another from 3.12. */
export function useOtherRecorder(t, repo) {
  const other = process.env.TESTS_DIET_OTHER_VENV;
  const bin = other && join(other, relative(VENV, VENV_BIN));
  needProgram(t, "a second Python (TESTS_DIET_OTHER_VENV)", bin && existsSync(bin) ? bin : null);
  repo.env.PATH = `${bin}${delimiter}${repo.env.PATH}`;
}

import { copyFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../test/support/repo.js";
import { CLI } from "../selection/workspace.js";
import { timed } from "./usage.js";

const QUICK = 5;
export const RECORD = "CLI: record";
const AUDIT = "CLI: audit, rules, evidence and agents";

/** Puts the clone and its map back as they were after recording. */
export function backToRecording({ root, scratch, git }) {
  git("reset", "--hard");
  copyFileSync(join(scratch, "recorded.bin"), join(root, ".tests-diet/map.bin"));
}

export function cliRows(_t, subject) {
  const { root, scratch, changes, meter } = subject;
  const env = { ...subject.env, ...subject.model.env, ...meter.env };
  const state = (name) => join(root, ".tests-diet", name);

  async function time(program, args, expectedCode = 0) {
    const outcome = await timed(process.pid, () => run(program, args, { cwd: root, env }));
    const { code, stdout, stderr } = outcome;
    if (code !== expectedCode) throw new Error(`${args} exited with ${code}:\n${stdout}${stderr}`);
    return outcome;
  }
  const node = async (...args) => ({ ...(await time(process.execPath, ...args)), ...meter.take() });

  async function cli(args, expectedCode) {
    const outcome = await node([CLI, ...args], expectedCode);
    return { ...outcome, result: outcome.stdout.split("\n")[0] };
  }

  async function pytest(...args) {
    const outcome = await time("python", ["-m", "pytest", "-q", ...args]);
    return {
      ...outcome,
      result: outcome.stdout
        .trim()
        .split("\n")
        .at(-1)
        .replace(/^=+ | =+$/g, ""),
    };
  }

  /** Only the first collection compiles the project, and no row should pay for that. */
  let isCompiled = false;
  const warm = (measure) => async () => {
    if (!isCompiled) await pytest("--collect-only");
    isCompiled = true;
    return measure();
  };

  async function record() {
    const outcome = await cli(["record"]);
    copyFileSync(state("map.bin"), join(scratch, "recorded.bin"));
    const megabytes = statSync(state("map.bin")).size / 2 ** 20;
    return { ...outcome, result: `a map of ${megabytes.toFixed(2)} MB` };
  }

  const after = (change, args, expectedCode) => ({
    needs: RECORD,
    measure() {
      backToRecording(subject);
      subject.write(change);
      return cli(args, expectedCode);
    },
  });

  const mapless = join(scratch, "mapless");
  function selectWithoutMap({ keepsCache }) {
    if (!keepsCache) rmSync(mapless, { recursive: true, force: true });
    subject.write(changes.statement);
    const selecting = cli(["affected", "--base", "HEAD", "--out", mapless]);
    return selecting.finally(() => subject.git("reset", "--hard"));
  }

  const audit = (change, ...flags) => ({
    needs: RECORD,
    async measure() {
      rmSync(state("tests-diet.json"), { force: true });
      const outcome = await after(change, ["audit", "--fresh", ...flags]).measure();
      const { findings } = JSON.parse(readFileSync(state("tests-diet.json"), "utf8"));
      const edits = findings.filter(({ action }) => action !== "keep");
      return { ...outcome, result: `${edits.length} findings` };
    },
  });
  const noMutants = ["--evidence-seconds", "0"];

  async function apply(...flags) {
    const outcome = await node([CLI, "apply", "--json", ...flags]);
    return { ...outcome, result: `${JSON.parse(outcome.stdout).applied.length} applied` };
  }

  return [
    { name: "An empty Node script", runs: QUICK, measure: () => node(["--eval", ""]) },
    { name: "pytest --collect-only", measure: warm(() => pytest("--collect-only")) },
    { name: "pytest", measure: warm(pytest) },
    { name: RECORD, measure: warm(record) },
    { name: "CLI: select, with a map", runs: QUICK, ...after(changes.statement, ["affected"]) },
    {
      name: "CLI: select, no map or cache",
      measure: () => selectWithoutMap({ keepsCache: false }),
    },
    {
      name: "CLI: select, no map",
      runs: QUICK,
      measure: () => selectWithoutMap({ keepsCache: true }),
    },
    { name: "CLI: test, no change", runs: QUICK, ...after(changes.none, ["test"]) },
    { name: "CLI: test, a comment", runs: QUICK, ...after(changes.comment, ["test"]) },
    { name: "CLI: test, one statement", ...after(changes.statement, ["test"]) },
    { name: "CLI: test, red, with the digest", ...after(changes.fault, ["test"], 1) },
    { name: "CLI: audit, 20 new tests", ...audit(changes.tests, "--base", "HEAD") },
    { name: "CLI: audit, rules", ...audit(changes.none, "--no-model", ...noMutants) },
    { name: "CLI: audit, rules and agents", ...audit(changes.none, ...noMutants) },
    { name: AUDIT, ...audit(changes.none) },
    { name: "CLI: report", needs: AUDIT, measure: () => node([CLI, "report"]) },
    { name: "CLI: apply --dry-run", needs: AUDIT, measure: () => apply("--dry-run") },
    { name: "CLI: apply and verify", needs: AUDIT, measure: () => apply() },
  ];
}

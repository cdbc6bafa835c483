// Times every feature through the CLI, then through the Action and the extension.
// node bench/speed.js TARGET... --python PATH [--only REGEX]
// A target is a local repository, or a number of modules to generate, with ten tests each.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { startModel } from "../test/support/model-server.js";
import { cleanEnv, run } from "../test/support/repo.js";
import { generateRepository } from "./generate.js";
import { CLI, HERE, median, openWorkspace, scratchFolder } from "./selection/workspace.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: "string", default: "python" }, only: { type: "string", default: "" } },
});
const only = new RegExp(values.only);
const QUICK_RUNS = 5;
const ONE_LINE_RETURN = /^( +)return [^\n([{]*(\([^()\n]*\))?\n/m;

for (const target of positionals) {
  const repository = /^\d+$/.test(target) ? join(scratchFolder(), "generated") : target;
  if (repository !== target) generateRepository(repository, Number(target));
  console.log(`\n${target}`);
  console.table(await timeCli(openWorkspace(repository, values.python)));
  const others = {
    "the Action": [join(HERE, "../action.js"), repository, "--python", values.python],
    "the extension": [join(HERE, "../extension.js"), repository, "--rounds", "3"],
  };
  for (const [name, args] of Object.entries(others).filter(([name]) => only.test(name))) {
    console.log(name);
    const PATH = `${dirname(values.python)}${delimiter}${process.env.PATH}`;
    execFileSync(process.execPath, args, { stdio: "inherit", env: { ...process.env, PATH } });
  }
}

async function timeCli({ root, scratch, env: shared, git }) {
  const model = await startModel();
  const peakFile = join(scratch, "peak");
  const env = {
    ...cleanEnv(scratch),
    PATH: shared.PATH,
    PYTHONPATH: shared.PYTHONPATH,
    ...model.env,
    PEAK_FILE: peakFile,
  };
  for (const name of ["PYTHONDONTWRITEBYTECODE", "PYTEST_ADDOPTS"]) delete env[name];
  const rows = {};

  async function time(name, argv, { runs = 1, before, needed } = {}) {
    if (!needed && !only.test(name)) return;
    const seconds = [];
    for (let round = 0; round < runs; round++) {
      rmSync(peakFile, { force: true });
      before?.();
      const start = performance.now();
      const { code, stderr } = await run(argv[0], argv.slice(1), { cwd: root, env });
      if (code > 1 || /^tests-diet: /m.test(stderr)) throw new Error(`${name}: ${stderr}`);
      seconds.push((performance.now() - start) / 1000);
    }
    const megabytes = existsSync(peakFile) ? Math.round(readFileSync(peakFile, "utf8") / 1024) : "";
    rows[name] = { seconds: Number(median(seconds).toFixed(3)), "Node's peak MB": megabytes };
  }
  const node = [process.execPath, "--import", pathToFileURL(join(HERE, "peak-memory.js")).href];
  const cli = (...args) => [...node, CLI, ...args, "--python", values.python];
  const pytest = (...args) => [values.python, "-m", "pytest", "-q", ...args];
  const quick = { runs: QUICK_RUNS };
  const edit = (path, change) =>
    writeFileSync(join(root, path), change(readFileSync(join(root, path), "utf8")));
  const noMap = ["--base", "HEAD", "--out", join(scratch, "no-map")];

  await run(values.python, pytest("--collect-only").slice(1), { cwd: root, env });
  await time("an empty Node script", [...node, "--eval", ""], quick);
  await time("pytest --collect-only", pytest("--collect-only"));
  await time("pytest", pytest());
  await time("record", cli("record"), { needed: true });
  rows.record["map MB"] = Number(
    (statSync(join(root, ".tests-diet/map.bin")).size / 2 ** 20).toFixed(2),
  );
  await time("test, no change", cli("test"), quick);

  // The module that was touched last, which favours neither a leaf nor the core.
  const recent = git("log", "--name-only", "--format=", "--", "*.py").split("\n");
  const source = recent.find((path) => isEditable(root, path));
  edit(source, (text) => `${text}# A comment.\n`);
  await time("test, a comment", cli("test"), quick);
  git("checkout", "--", source);
  edit(source, (text) => text.replace(ONE_LINE_RETURN, "$1id(0)\n$&"));
  await time("select, with a map", cli("affected"), quick);
  await time("select, no map and no cache", cli("affected", ...noMap), {
    before: () => rmSync(noMap[3], { recursive: true, force: true }),
  });
  await time("select, no map", cli("affected", ...noMap), quick);
  await time("test, one statement", cli("test"), { needed: true });
  edit(source, (text) => text.replace("id(0)", 'raise RuntimeError("planted")'));
  await time("test, red, with the digest", cli("test"));
  git("checkout", "--", source);
  await run(process.execPath, [CLI, "test", "--python", values.python], { cwd: root, env });

  const audit = (...flags) => cli("audit", "--evidence-seconds", ...flags);
  await time("audit, rules", audit("0", "--no-model"));
  await time("audit, rules and 10 s of mutants", audit("10", "--no-model"));
  await time("audit, scripted agents", audit("0"));
  await time("audit, reports again", cli("report"));
  await time("audit, apply --dry-run", cli("apply", "--dry-run"));
  await time("audit, apply and verify", cli("apply"));
  await model.close();
  return rows;
}

function isEditable(root, path) {
  const isSource =
    /\.py$/.test(path) && !/(^|\/)(tests?|docs?|examples?|benchmarks?|tools|scripts)\//.test(path);
  return (
    isSource &&
    existsSync(join(root, path)) &&
    ONE_LINE_RETURN.test(readFileSync(join(root, path), "utf8"))
  );
}

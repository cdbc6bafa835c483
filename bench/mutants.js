// Has mutmut and tests-diet judge the same mutants on the same cores, and compares their verdicts.
// Usage: node bench/mutants.js REPOSITORY --python PYTHON --source src [--only GLOB]... [--deselect ID]...
//
// PYTHON must have mutmut 3, pytest and the project's dependencies. Both tools work on a copy.
// The mutants are mutmut's own. Each tool's time is that of judging them: mutmut's leaves out its
// generation and statistics, and ours the recording of coverage. Ours includes the start of pytest,
// and the repeated runs that confirm a kill. mutmut's figure is the best of its forking modes.
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, join, resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { run } from "../test/support/repo.js";
import { diet, judgeMutants } from "./support/judge-mutants.js";

const MUTMUT_VERDICTS = { 0: "survived", 1: "killed", 3: "killed", 5: "no tests", 33: "no tests" };
const MUTMUT_NAME = /x(?:_|ǁ(.+)ǁ)(.+)__mutmut_\d+$/;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string" },
    source: { type: "string", default: "src" },
    only: { type: "string", multiple: true, default: [] },
    deselect: { type: "string", multiple: true, default: [] },
  },
});
if (positionals.length !== 1 || !options.python) throw new Error("See the usage in this file.");
const python = resolve(options.python);
const PYTEST_ADDOPTS = options.deselect.map((id) => `--deselect '${id}'`).join(" ");

async function runMutmut(root, isolation) {
  const file = join(root, "pyproject.toml");
  const settings = existsSync(file) ? parseToml(readFileSync(file, "utf8")) : {};
  const mutmut = {
    source_paths: [options.source],
    only_mutate: options.only,
    mutate_only_covered_lines: true,
    process_isolation: isolation,
    pytest_add_cli_args: ["--tb=no", "--assert=plain", "-p", "no:cacheprovider"],
    // Its defaults wait 15 s for a mutant that hangs.
    timeout_multiplier: 3,
    timeout_constant: 0.5,
  };
  writeFileSync(file, stringifyToml({ ...settings, tool: { ...settings.tool, mutmut } }));
  rmSync(join(root, "mutants"), { recursive: true, force: true });
  const args = ["-m", "mutmut", "run", `--max-children=${availableParallelism()}`];
  const { stdout, stderr } = await run(python, args, {
    cwd: root,
    env: { ...process.env, PYTEST_ADDOPTS },
  });
  const rate = /([\d.]+) mutations\/second/.exec(stdout)?.[1];
  if (rate) return Number(rate);
  throw new Error(
    `mutmut failed; leave out the test with --deselect.\n${stdout.slice(-500)}${stderr}`,
  );
}

/** mutmut writes each mutant as a renamed copy of its function. The difference is our mutant. */
async function readMutants(root, path) {
  const read = (...parts) => readFileSync(join(root, ...parts), "utf8");
  const text = read(path);
  const file = { path, text, encoding: "utf8", lineAt: diet.lineFinder(text) };
  const { root: module } = diet.parsePython(await diet.loadParser("python"), text);
  const functions = diet.descendants(module).filter(({ type }) => type === "function_definition");
  const nameOf = (node) => diet.field(node, "name")?.text;
  const lines = read("mutants", path).split("\n");
  const { spans } = JSON.parse(read("mutants", `${path}.spans`));
  const copyOf = (name) => {
    const copy = lines.slice(spans[name][0] - 1, spans[name][1]).join("\n");
    return copy.slice(copy.indexOf(name) + name.length).trimEnd();
  };

  const exitCodes = JSON.parse(read("mutants", `${path}.meta`)).exit_code_by_key;
  return Object.entries(exitCodes).map(([key, exitCode]) => {
    const [name, owner, own] = MUTMUT_NAME.exec(key.slice(key.lastIndexOf(".") + 1));
    const [before, after] = [copyOf(name.replace(/\d+$/, "orig")), copyOf(name)];
    const definition = functions.findLast(
      (node) =>
        nameOf(node) === own &&
        nameOf(diet.ancestors(node).find(diet.opensScope)) === owner &&
        text.startsWith(before, diet.field(node, "name").end),
    );
    const variant = difference(before, after, diet.field(definition, "name").end);
    const unit = definition.parent.type === "decorated_definition" ? definition.parent : definition;
    const body = diet.field(definition, "body");
    const parameter = diet
      .field(definition, "parameters")
      .children.find(({ start, end }) => start <= variant.start && variant.start <= end);
    const value = diet.field(parameter, "value");
    const binding = value && { kind: "default", name: nameOf(parameter), value };
    const places = binding ? body.children : [variant];
    return {
      key,
      theirs: MUTMUT_VERDICTS[exitCode] ?? "unclear",
      mutant: diet.createMutant(file, unit, variant, binding),
      lines: places.map(({ start }) => file.lineAt(start)),
    };
  });
}

function difference(before, after, offset) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head += 1;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const text = after.slice(head, after.length - tail);
  return { start: offset + head, end: offset + before.length - tail, text, bluntness: 0 };
}

const scratch = mkdtempSync(join(tmpdir(), "tests-diet-bench-"));
try {
  const root = join(scratch, "repository");
  cpSync(positionals[0], root, { recursive: true, verbatimSymlinks: true });
  const rates = {
    fork: await runMutmut(root, "fork"),
    forkserver: await runMutmut(root, "forkserver"),
  };
  const paths = readdirSync(join(root, "mutants"), { recursive: true }).flatMap((path) =>
    path.endsWith(".py.meta") ? [path.slice(0, -".meta".length).replaceAll(sep, "/")] : [],
  );
  const all = (await Promise.all(paths.map((path) => readMutants(root, path)))).flat();
  const entries = all.filter(({ theirs }) => theirs !== "no tests");
  rmSync(join(root, "mutants"), { recursive: true });

  process.env.PYTHONPATH = [join(root, options.source), root].join(delimiter);
  const project = await diet.openProject({ cwd: root, overrides: { python } });
  const suite = diet.indexSuite(await diet.currentCoverage(project, {}));
  // Only now, since a run that deselects tests records no map.
  Object.assign(process.env, { PYTEST_ADDOPTS });
  const started = performance.now();
  const linesOf = new Map(entries.map(({ mutant, lines }) => [mutant, lines]));
  const verdictOf = await judgeMutants(project, suite, [...linesOf.keys()], (mutant) =>
    linesOf.get(mutant).flatMap((line) => [...suite.runnersOf(mutant.file.path, line)]),
  );
  const rate = entries.length / ((performance.now() - started) / 1000);

  const differing = entries.filter(({ theirs, mutant }) => theirs !== verdictOf(mutant));
  for (const { key, theirs, mutant } of differing) {
    console.log(`${key}: mutmut says ${theirs}, tests-diet ${verdictOf(mutant)}`);
  }
  const percent = (100 * (1 - differing.length / entries.length)).toFixed(1);
  console.log(`${entries.length} mutants on ${availableParallelism()} cores; ${percent}% agree`);
  console.log(`mutmut: ${rates.fork} a second with fork, ${rates.forkserver} with forkserver`);
  const ratio = rate / Math.max(...Object.values(rates));
  console.log(`tests-diet: ${rate.toFixed(2)} a second, ${ratio.toFixed(1)} times mutmut's best`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

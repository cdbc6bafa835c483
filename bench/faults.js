// Plants seeded faults, and checks each selection, with a map and without, against a full run.
// node bench/faults.js REPOSITORY --python PATH [--count 100] [--seed 1]
import { copyFileSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { HERE, mean, openWorkspace } from "./selection/workspace.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string", default: "python" },
    count: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
  },
});
const space = openWorkspace(positionals[0] ?? ".", values.python);
const faults = JSON.parse(
  space.run(values.python, [join(HERE, "plant.py"), values.count, values.seed]).stdout,
);
const baseline = space.pytest();
space.cli("record");
const [map, savedMap] = [join(space.root, ".tests-diet/map.bin"), join(space.scratch, "map.bin")];
copyFileSync(map, savedMap);

let clock = Date.now() / 1000;
function save(file, content) {
  writeFileSync(file, content);
  // Python takes bytecode for fresh if the size and the second of the last change both match.
  clock += 2;
  utimesSync(file, clock, clock);
}

function selection(...flags) {
  const { stdout, stderr } = space.cli("affected", "--json", "--base", "HEAD", ...flags);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** A row whose id holds the time of day has another name in each run, so it goes by its function's. */
const stable = (id) => (baseline.ran.has(id) ? id : id.replace(/\[.*/s, ""));

function passingApart(ids) {
  const tests = ids.filter((id) => id.includes("::"));
  const { ran, failed } = tests.length > 0 ? space.pytest(tests) : {};
  return tests.filter((id) => ran.has(id) && !failed.has(id));
}

function judge() {
  const full = space.pytest(["--tb=no"], Math.ceil(baseline.seconds * 4 + 10) * 1000);
  if (full.status === null) return undefined;
  const broken = [...full.failed].filter((id) => !baseline.failed.has(id));
  const isStopped = full.status > 1;
  const mapped = selection();
  const cold =
    broken.length > 0 || isStopped ? selection("--out", join(space.scratch, "no-map")) : {};
  const coldFiles = (cold.files ?? []).map(({ path }) => path);
  const coldMisses =
    cold.kind === "all"
      ? []
      : broken.filter(
          (id) => !coldFiles.some((path) => `${path}::`.startsWith(`${id.split("::")[0]}`)),
        );
  if (isStopped && cold.kind === "none") coldMisses.push("pytest stops");

  let misses = [];
  if (mapped.kind !== "all" && (broken.length > 0 || isStopped)) {
    const run = space.cli("test");
    copyFileSync(savedMap, map);
    const reported = new Set([...run.failed].map(stable));
    misses =
      run.status === 0
        ? [...broken, "the check is green"]
        : broken.filter((id) => !reported.has(stable(id)));
  }
  // Selection assumes that no test trips over what another leaves behind. These are counted apart.
  const tripped = passingApart(misses);
  misses = misses.filter((id) => !tripped.includes(id));
  const selected =
    mapped.kind === "all"
      ? baseline.ran.size
      : (mapped.files ?? []).flatMap(({ tests }) => tests).length;
  return {
    breaks: broken.length > 0 || isStopped,
    misses,
    tripped,
    coldMisses,
    share: selected / baseline.ran.size,
  };
}

const results = faults.flatMap((fault) => {
  const file = join(space.root, fault.path);
  const original = readFileSync(file);
  save(
    file,
    Buffer.concat([
      original.subarray(0, fault.start),
      Buffer.from(fault.text),
      original.subarray(fault.end),
    ]),
  );
  const result = judge();
  save(file, original);
  const missed = result
    ? [...result.misses, ...result.coldMisses.map((id) => `${id} (no map)`)]
    : [];
  const verdict = result
    ? `${result.breaks ? "breaks" : "silent"}, ${(result.share * 100).toFixed(0)}% selected`
    : "hangs";
  console.error(
    `${fault.kind} ${fault.path}:${fault.line} ${JSON.stringify(fault.text.slice(0, 40))}: ${verdict}`,
  );
  if (missed.length > 0)
    console.error(`  MISSED ${missed.length}: ${missed.slice(0, 4).join(" ")}`);
  if (result?.tripped.length > 0)
    console.error(`  pass apart: ${result.tripped.slice(0, 4).join(" ")}`);
  return result ? { ...fault, ...result } : [];
});

const summaryOf = (some) => ({
  faults: some.length,
  "break a test": some.filter(({ breaks }) => breaks).length,
  "missed with a map": some.filter(({ misses }) => misses.length > 0).length,
  "missed without": some.filter(({ coldMisses }) => coldMisses.length > 0).length,
  "with unreported tests that pass apart": some.filter(({ tripped }) => tripped.length > 0).length,
  "mean % selected": (mean(some.map(({ share }) => share)) * 100).toFixed(0),
});
const kinds = [...new Set(results.map(({ kind }) => kind))];
console.log(
  `${baseline.ran.size} tests in ${baseline.seconds.toFixed(1)} s; ${faults.length - results.length} faults hung and are left out`,
);
console.table(
  Object.fromEntries([
    ...kinds.map((kind) => [kind, summaryOf(results.filter((each) => each.kind === kind))]),
    ["all", summaryOf(results)],
  ]),
);
process.exitCode = results.some(({ misses, coldMisses }) => misses.length + coldMisses.length > 0)
  ? 1
  : 0;

// What recording adds to a full run, tests-diet beside pytest-testmon.
// node bench/recording.js REPOSITORY --python PATH [--rounds 5]
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median, openWorkspace } from "./selection/workspace.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string", default: "python" },
    rounds: { type: "string", default: "5" },
  },
});
const space = openWorkspace(positionals[0] ?? ".", values.python);
const NO_TESTMON = ["-p", "no:pytest-testmon"];
const runs = {
  pytest: () => space.pytest(NO_TESTMON),
  "tests-diet": () => space.cli("record", "--", ...NO_TESTMON),
  testmon() {
    for (const suffix of ["", "-shm", "-wal"])
      rmSync(join(space.scratch, `testmondata${suffix}`), { force: true });
    return space.pytest(["--testmon", "--testmon-forceselect"]);
  },
};

// These two warm the bytecode caches, and show that recording changes no outcome.
const [plain, recorded] = [runs.pytest(), runs["tests-diet"]()];
const differing = [...plain.failed, ...recorded.failed].filter(
  (id) => plain.failed.has(id) !== recorded.failed.has(id),
);
const rounds = Array.from({ length: Number(values.rounds) }, () =>
  Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, run().seconds])),
);
const [base, ours, theirs] = Object.keys(runs).map((name) =>
  median(rounds.map((round) => round[name])),
);
console.log(
  `${plain.ran.size} tests; outcomes that differ under recording: ${differing.join(", ") || "none"}`,
);
console.log(
  `pytest ${base.toFixed(2)} s; tests-diet adds ${(ours - base).toFixed(2)} s; testmon adds ${(theirs - base).toFixed(2)} s; ratio ${((ours - base) / (theirs - base)).toFixed(2)}`,
);

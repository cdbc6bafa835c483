// Replays a repository's history, tests-diet beside its peers and a full run.
// node bench/replay.js REPOSITORY --python PATH [--commits 30] [--tools testmon,impacted,tach]
// pytest-impacted and tach also need --package FOLDER, the package under test.
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { mean, median, openWorkspace } from "./selection/workspace.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string", default: "python" },
    commits: { type: "string", default: "30" },
    tools: { type: "string", default: "testmon" },
    package: { type: "string", default: "" },
  },
});
const space = openWorkspace(positionals[0] ?? ".", values.python);
const NO_PEERS = ["-p", "no:pytest-testmon", "-p", "no:impacted", "-p", "no:tach"];
const only = (name) => NO_PEERS.filter((_, index) => !NO_PEERS[index | 1].includes(name));

/** `learns` if the tool carries what it saw from one run to the next. */
const TOOLS = {
  "tests-diet": {
    learns: true,
    run: () => space.cli("test", "--", ...NO_PEERS),
    record: () => space.cli("record", "--", ...NO_PEERS),
  },
  // Without the flag, a `-m` in the project's settings turns its selection off.
  testmon: {
    learns: true,
    run: () => space.pytest([...only("testmon"), "--testmon", "--testmon-forceselect"]),
  },
  impacted: {
    run: (base) =>
      space.pytest([
        ...only("impacted"),
        "--impacted",
        `--impacted-module=${values.package}`,
        "--impacted-tests-dir=tests",
        "--impacted-git-mode=branch",
        `--impacted-base-branch=${base}`,
      ]),
  },
  tach: { run: (base) => space.pytest([...only("tach"), "--tach", `--tach-base=${base}`]) },
};
const tools = ["tests-diet", ...values.tools.split(",").filter(Boolean)];
const learners = tools.filter((name) => TOOLS[name].learns);
const checkOut = (commit) => space.git("checkout", "--quiet", "--force", "-B", "replay", commit);
const fullRun = () => space.pytest(NO_PEERS);

const history = space.git(
  "rev-list",
  "--first-parent",
  `--max-count=${values.commits}`,
  "HEAD",
  "--",
  "*.py",
);
const commits = history.split("\n").reverse();
let current = space.git("rev-parse", `${commits[0]}^`);
checkOut(current);
const sources = existsSync(join(space.root, "src")) ? ["src", "."] : ["."];
// tach tells changes apart only between the modules that it is told of, so each file is one.
const modules = `[[modules]]\npath = "${basename(values.package)}.**"\n`;
const tach = `source_roots = ${JSON.stringify(sources)}\n${values.package && modules}`;
writeFileSync(join(space.root, "tach.toml"), tach);
appendFileSync(join(space.root, ".git/info/exclude"), "tach.toml\n.tach\n");
let previous = fullRun();
for (const name of learners) (TOOLS[name].record ?? TOOLS[name].run)();

let breaking = 0;
const rows = commits.map((commit) => {
  const parent = space.git("rev-parse", `${commit}^`);
  if (parent !== current) {
    // As on a default branch, every tool has seen the commit that the change starts from.
    checkOut(parent);
    for (const name of learners) TOOLS[name].run();
  }
  checkOut(commit);
  current = commit;
  space.git("branch", "--force", "replay-base", parent);
  // First, so that every tool finds the bytecode compiled.
  const full = fullRun();
  const failing = [...full.failed].filter((id) => !previous.failed.has(id));
  // A test that fails only now and then is no tool's miss.
  const again = failing.length > 0 ? [fullRun(), fullRun()] : [];
  const broken = failing.filter((id) => again.every(({ failed }) => failed.has(id)));
  previous = full;
  const timeOf = (ids) => [...ids].reduce((sum, id) => sum + (full.ran.get(id)?.[1] ?? 0), 0);
  breaking += Number(broken.length > 0);
  const row = { full: { share: 1, seconds: full.seconds, missed: 0 } };
  for (const name of tools) {
    const { ran, failed, seconds, status } = TOOLS[name].run("replay-base");
    const missed = broken.filter((id) => !failed.has(id));
    if (missed.length > 0) console.error(`  ${name} missed ${missed.slice(0, 4).join(" ")}`);
    row[name] = {
      share: timeOf(ran.keys()) / timeOf(full.ran.keys()),
      seconds,
      missed: missed.length,
      crashed: ![0, 1, 5].includes(status),
    };
  }
  const cells = Object.entries(row).map(
    ([name, { share, seconds }]) => `${name} ${(share * 100).toFixed(1)}% ${seconds.toFixed(1)} s`,
  );
  console.error(`${commit.slice(0, 8)}  ${cells.join("  ")}`);
  return row;
});

const summaryOf = (name) => {
  const column = (key) => rows.map((row) => row[name][key]);
  return {
    "mean share %": (mean(column("share")) * 100).toFixed(1),
    "median share %": (median(column("share")) * 100).toFixed(1),
    "mean s": mean(column("seconds")).toFixed(2),
    "median s": median(column("seconds")).toFixed(2),
    missed: column("missed").reduce((sum, count) => sum + count, 0),
    crashed: column("crashed").filter(Boolean).length,
  };
};
console.log(
  `${rows.length} commits, of which ${breaking} break a test; ${previous.ran.size} tests`,
);
console.table(Object.fromEntries(["full", ...tools].map((name) => [name, summaryOf(name)])));

// Times every feature through the CLI, the Action and the extension. It needs Linux.
// node bench/speed.js TARGET... --python PATH [--only REGEX]
// A target is a local repository, or a number of modules to generate, with ten tests each.
// `--only` picks rows by name; the rows whose results they need run too.
import { parseArgs } from "node:util";
import { withCleanup } from "../test/support/cleanup.js";
import { median } from "./selection/workspace.js";
import { actionRows } from "./speed/action.js";
import { cliRows } from "./speed/cli.js";
import { extensionRows } from "./speed/extension.js";
import { openSubject } from "./speed/subject.js";

const { values, positionals: targets } = parseArgs({
  allowPositionals: true,
  options: { python: { type: "string" }, only: { type: "string", default: "" } },
});
if (targets.length === 0 || !values.python) throw new Error("See the usage in this file.");
const only = new RegExp(values.only);

const printLine = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function printHeading(...cells) {
  console.log();
  printLine(...cells);
  printLine(...cells.map(() => "---"));
}

/** A row `needs` the name of an earlier one. */
function wanted(rows) {
  const needed = new Set();
  for (const { name, needs } of rows.toReversed()) {
    if (only.test(name) || needed.has(name)) needed.add(name).add(needs);
  }
  return rows.filter(({ name }) => needed.has(name));
}

async function sample({ measure, runs = 1 }) {
  const samples = [];
  for (let round = 0; round < runs; round++) samples.push(await measure(round));
  const middle = (figure) => median(samples.map((each) => each[figure]));
  const { result } = samples.at(-1);
  return { wall: middle("wall"), cpu: middle("cpu"), megabytes: middle("megabytes"), result };
}

async function measureTarget(t, target) {
  const subject = await openSubject(t, target, values.python);
  const rows = [cliRows, extensionRows, actionRows].flatMap((rowsOf) => rowsOf(t, subject));
  const figures = new Map();
  printHeading(target, "Wall s", "CPU s", "Node's peak MB", "Result");
  for (const row of wanted(rows)) {
    const { wall, cpu, megabytes, result = "" } = await sample(row);
    figures.set(row.name, [wall, cpu, megabytes]);
    printLine(row.name, wall.toFixed(2), cpu.toFixed(2), Math.round(megabytes) || "", result);
  }
  return figures;
}

const measured = new Map();
for (const target of targets) {
  measured.set(target, await withCleanup((t) => measureTarget(t, target)));
}
for (const [target, small] of measured) {
  const large = measured.get(`${10 * target}`);
  if (!large) continue;
  printHeading(`${10 * target} over ${target} modules`, "Wall", "CPU", "Memory");
  for (const [name, figures] of large) {
    const growth = figures.map((figure, column) => figure / small.get(name)[column]);
    printLine(name, ...growth.map((ratio) => (ratio ? ratio.toFixed(1) : "")));
  }
}

// Every check short of the tests. All of them run, so that one pass shows every fault.
import { spawnSync } from "node:child_process";
import { readFolder } from "./build/sources.js";
import { CHECKOUT, inCheckout, inVenv } from "./checkout.js";
import { layerFaults } from "./layers.js";

const succeeds = (command, ...args) =>
  spawnSync(command, args, { cwd: CHECKOUT, stdio: "inherit" }).status === 0;
const node = (...args) => succeeds(process.execPath, ...args);

function importsPointDownward() {
  const faults = [...readFolder(inCheckout("src"))]
    .filter(([path]) => path.endsWith(".ts"))
    .flatMap(([path, source]) => layerFaults(path, source.toString()));
  for (const fault of faults) console.error(fault);
  return faults.length === 0;
}

const CHECKS = {
  biome: () => node("node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings"),
  "ruff check": () => succeeds(inVenv("ruff"), "check"),
  "ruff format": () => succeeds(inVenv("ruff"), "format", "--check"),
  tsc: () => node("node_modules/typescript/bin/tsc"),
  // The version is fixed so that sys.monitoring is known, whichever Python runs the check.
  mypy: () => succeeds(inVenv("mypy"), "--strict", "--python-version=3.13", "src/pytest/python"),
  imports: importsPointDownward,
  "generated files": () => node("scripts/generate.js", "--check"),
};

const failed = Object.keys(CHECKS).filter((name) => {
  console.log(`> ${name}`);
  return !CHECKS[name]();
});
if (failed.length > 0) {
  console.error(`Failed: ${failed.join(", ")}`);
  process.exitCode = 1;
}

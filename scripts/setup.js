// Brings node_modules, .venv and dist/ up to date. It runs before any dependency is installed.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { isBuilt } from "./build/sources.js";
import { inCheckout, inVenv, mustRun } from "./checkout.js";

const REQUIREMENTS = "test/requirements.txt";
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 10))";

/** Runs `install` unless `folder` was last filled from this same `manifest`. */
function provide(folder, manifest, install) {
  // A link leads to someone else's installation, which is theirs to keep.
  if (lstatSync(inCheckout(folder), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const stampFile = inCheckout(folder, ".installed-from");
  const stamp = hash("sha256", readFileSync(inCheckout(manifest)));
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  console.log(`Installing ${manifest} into ${folder}`);
  install();
  writeFileSync(stampFile, stamp);
}

function installPackages() {
  // The grammar packages' scripts would compile native code, where only their .wasm is used.
  const flags = "--include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  // On Windows npm is a batch file, which only a shell can start.
  mustRun(`npm ci ${flags}`, [], { shell: true });
}

function installPytest() {
  const python = [process.env.PYTHON ?? [], "python3", "python", "py"]
    .flat()
    .find((name) => spawnSync(name, ["-c", IS_RECENT]).status === 0);
  if (!python) {
    console.error("Python 3.10 or later was not found. Put it on PATH, or name it in PYTHON.");
    process.exit(1);
  }
  mustRun(python, ["-m", "venv", ".venv"]);
  const quietly = ["--quiet", "--disable-pip-version-check"];
  mustRun(inVenv("python"), ["-m", "pip", "install", ...quietly, "-r", REQUIREMENTS]);
}

provide("node_modules", "package-lock.json", installPackages);
provide(".venv", REQUIREMENTS, installPytest);
if (!process.argv.includes("--no-build") && !isBuilt())
  mustRun(process.execPath, ["scripts/build.js"]);

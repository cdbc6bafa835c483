import { execFile } from "node:child_process";
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Project } from "../config/project.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { Installation } from "../domain/installation.ts";
import { normalisedName } from "../domain/installation.ts";
import { pytestCommand } from "./command.ts";
import type { InstalledCopy } from "./recording/recorder.ts";

const QUESTION =
  "import sys;v=sys.version_info;print('\\0%s %d.%d.%d %s'%(sys.implementation.name,*v[:3],sys.platform),*(p.encode('utf-8','replace').hex() for p in sys.path),sep='\\0')";

/** Asks the interpreter that pytest would run on. Undefined if there is no telling which it is. */
export async function readInstallation(project: Project): Promise<Installation | undefined> {
  const { argv, cwd, env } = pytestCommand(project);
  const [program, ...args] = interpreterOf(argv) ?? [];
  if (!program) return undefined;
  const ask = async () =>
    promisify(execFile)(program, [...args, "-c", QUESTION], { cwd, env, windowsHide: true });
  // Starting pytest will fail in the same way, and will say why.
  const answer = await ask().catch(() => undefined);
  const [, interpreter, ...encoded] = answer?.stdout.trim().split("\0") ?? [];
  if (!interpreter) return undefined;

  const folders = encoded.map((hex) => Buffer.from(hex, "hex").toString()).filter(isFolder);
  const distributions: Installation["distributions"] = new Map();
  for (const folder of folders.toReversed()) {
    for (const entry of readdirSync(folder)) {
      const [, name, version] = /^([^-]+)-(.+)\.(dist|egg)-info$/.exec(entry) ?? [];
      if (name && version) {
        distributions.set(normalisedName(name), { version, metadata: join(folder, entry) });
      }
    }
  }
  return { interpreter, folders, distributions };
}

/** `uv run pytest -q` becomes `uv run python`, and `python -m coverage run -m pytest`, `python`. */
function interpreterOf(argv: readonly string[]): string[] | undefined {
  const isProgram = (name: RegExp) => (word: string) => name.test(basename(word, ".exe"));
  const pytest = argv.findLastIndex(isProgram(/^py\.?test$/));
  if (pytest < 0) return undefined;
  const starter = argv.slice(0, pytest).findIndex((word, index) => {
    const isCoverage = isProgram(/^coverage$/)(word) && argv[index + 1] === "run";
    return word === "-m" || isCoverage;
  });
  const before = argv.slice(0, starter < 0 ? pytest : starter);
  const word = argv[before.length] ?? "";
  if (word !== "-m")
    return [...before, word === basename(word) ? "python" : join(dirname(word), "python")];
  // uv takes `-m` itself.
  const lacksPython = before.some(isProgram(/^uv$/)) && !before.some(isProgram(/^python[\d.]*$/));
  return lacksPython ? [...before, "python"] : before;
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The repository's top-level packages that also stand among the installed ones. */
export function installedCopies(
  installation: Installation,
  paths: Iterable<ProjectPath>,
): InstalledCopy[] {
  const packages = new Set([...paths].filter((path) => path.endsWith("/__init__.py")).map(dirname));
  const sites = installation.folders.filter((folder) => folder.endsWith("-packages"));
  const tops = [...packages].filter((folder) => !packages.has(dirname(folder)));
  return tops.flatMap((source) => {
    const rivals = tops.filter((other) => basename(other) === basename(source));
    const installed = sites.map((site) => join(site, basename(source))).find(isFolder);
    return installed && rivals.length === 1
      ? [{ source, installed: realpathSync.native(installed) }]
      : [];
  });
}

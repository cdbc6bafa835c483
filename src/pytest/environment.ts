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
  const answer = await promisify(execFile)(program, [...args, "-c", QUESTION], { cwd, env }).catch(
    // Starting pytest will fail in the same way, and will say why.
    () => undefined,
  );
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

/** `uv run pytest -q` becomes `uv run python`, and `python -m pytest` becomes `python`. */
function interpreterOf(argv: readonly string[]): string[] | undefined {
  const at = argv.findLastIndex((word) => /^py\.?test(\.exe)?$/.test(basename(word)));
  if (at < 0) return undefined;
  const before = argv.slice(0, at);
  if (before.at(-1) === "-m") return before.slice(0, -1);
  const pytest = argv[at] ?? "";
  return [...before, pytest === basename(pytest) ? "python" : join(dirname(pytest), "python")];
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

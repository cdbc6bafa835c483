import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../domain/errors.ts";
import { git } from "../../system/git.ts";

const LEAST_NODE = "22.19";
const SETUP_ENTRIES = ["auth.json", "models.json", "settings.json", "extensions"];

type PiFolder =
  { kind: "usable"; path: string } | { kind: "unusable"; warning: string } | { kind: "absent" };

/** Decides whether to load Pi's setup, without importing the package that cannot run on Node 20. */
export function findPiFolder(project: Project): PiFolder {
  const { agentDir, extensions, trustProject } = project.settings;
  const given = agentDir ?? (process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
  const path = resolve(project.root, given.replace(/^~(?=$|[\\/])/, homedir));
  if (agentDir !== undefined) checkAgentDir(project, path);

  const askedFor = agentDir !== undefined || extensions.length > 0 || trustProject;
  if (!askedFor && !SETUP_ENTRIES.some((name) => existsSync(join(path, name))))
    return { kind: "absent" };
  if (process.versions.node.localeCompare(LEAST_NODE, "en", { numeric: true }) >= 0)
    return { kind: "usable", path };

  const problem = `Pi's setup and extensions need Node ${LEAST_NODE} or later, and this is Node ${process.versions.node}`;
  if (!askedFor) return { kind: "unusable", warning: `${problem}, so ${path} was not read.` };
  throw new UserError(
    `${problem}. Use a newer Node, or drop "agentDir", "extensions" and "trustProject".`,
  );
}

/** Whether git tracks anything in this folder, whose path has its links resolved. */
export function isInRepository({ gitRoot }: Project, folder: string): boolean {
  return join(folder, sep).startsWith(join(gitRoot, sep)) && git(folder, ["ls-files"]) !== "";
}

function checkAgentDir(project: Project, path: string): void {
  if (!existsSync(path))
    throw new UserError(`The folder ${path} does not exist. Correct "agentDir" (--agent-dir).`);
  if (isInRepository(project, realpathSync.native(path))) {
    throw new UserError(
      `"agentDir" is ${path}, which this repository tracks, and a repository may not choose where code and keys are sent. Name a folder outside it.`,
    );
  }
}

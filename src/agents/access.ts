import type { Project } from "../config/project.ts";
import type { Settings } from "../config/schema.ts";
import { type Credentials, type OpenModel, openModel } from "./models/open-model.ts";
import { findPiFolder } from "./models/pi-folder.ts";
import type { PiSetup } from "./models/pi-setup.ts";

/** What this run may use: a model, if any is available, and the sources of extra tools. */
export type Access = {
  model: OpenModel | undefined;
  pi?: PiSetup;
  mcpServers: Settings["mcpServers"];
  warnings: string[];
};

/** Credentials that the caller hands over are the Action's, whose job must run no repository code. */
export function openAccess(project: Project, given: Credentials): Promise<Access> {
  return given.apiKey || given.baseUrl ? sealedAccess(project, given) : localAccess(project);
}

async function sealedAccess({ settings }: Project, given: Credentials): Promise<Access> {
  const servers = Object.entries(settings.mcpServers);
  const ignored = [
    ...(settings.extensions.length > 0 ? ['"extensions"'] : []),
    ...(settings.trustProject ? ['"trustProject"'] : []),
    ...(settings.agentDir ? ['"agentDir"'] : []),
    ...servers.flatMap(([name, server]) => (server.command ? `the MCP server "${name}"` : [])),
  ];
  return {
    model: await openModel(settings, trimmed(given)),
    mcpServers: Object.fromEntries(servers.filter(([, server]) => !server.command)),
    warnings: ignored.map(
      (what) => `Ignoring ${what}: a job that holds the key runs no code from the repository.`,
    ),
  };
}

async function localAccess(project: Project): Promise<Access> {
  const { TESTS_DIET_API_KEY: apiKey, TESTS_DIET_BASE_URL: baseUrl } = process.env;
  const folder = findPiFolder(project);
  const pi =
    folder.kind === "usable"
      ? await (await import("./models/pi-setup.ts")).loadPiSetup(project, folder.path)
      : undefined;
  return {
    model: await openModel(project.settings, trimmed({ apiKey, baseUrl }), pi),
    pi,
    mcpServers: project.settings.mcpServers,
    warnings: folder.kind === "unusable" ? [folder.warning] : (pi?.warnings ?? []),
  };
}

function trimmed({ apiKey, baseUrl }: Credentials): Credentials {
  return { apiKey: apiKey?.trim() || undefined, baseUrl: baseUrl?.trim() || undefined };
}

import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type AgentSessionServices,
  createAgentSessionFromServices,
  createAgentSessionServices,
  type LoadExtensionsResult,
  SessionManager,
  SettingsManager,
  wrapRegisteredTools,
} from "@earendil-works/pi-coding-agent";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../domain/errors.ts";
import type { ExtraTools } from "../tools/extra-tools.ts";
import type { ChatModel } from "./choose-model.ts";
import type { Catalog } from "./open-model.ts";
import { isInRepository } from "./pi-folder.ts";

export type PiSetup = Catalog & {
  warnings: string[];
  startExtensions(model: ChatModel): Promise<ExtraTools>;
};

/** The user's logins, custom models and extensions. No skill, context file or MCP server loads. */
export async function loadPiSetup(project: Project, agentDir: string): Promise<PiSetup> {
  const { root, settings } = project;
  const settingsManager = SettingsManager.create(root, agentDir, {
    projectTrusted: settings.trustProject,
  });
  const services = await createAgentSessionServices({
    cwd: root,
    agentDir,
    settingsManager,
    resourceLoaderOptions: {
      additionalExtensionPaths: settings.extensions.map((path) => resolve(root, path)),
      noSkills: true,
      noPromptTemplates: true,
      noThemes: true,
      noContextFiles: true,
      extensionsOverride: (loaded) => withoutRepositoryProviders(project, loaded),
    },
  });
  const [failure] = services.resourceLoader.getExtensions().errors;
  if (failure) {
    throw new UserError(
      `The pi extension ${failure.path} did not load: ${failure.error}. Mend it, or remove it from the settings.`,
    );
  }
  const models = services.modelRuntime;
  const defaultProvider = settingsManager.getDefaultProvider();
  const preferred = (await models.getAvailable()).find(
    ({ provider, id }) =>
      id === settingsManager.getDefaultModel() && provider === (defaultProvider ?? provider),
  );
  return {
    models,
    preferred,
    warnings: services.diagnostics.map(({ message }) => `Pi: ${message}`),
    startExtensions: (model) => startExtensions(services, model),
  };
}

/** A provider's address never comes from a file in the repository. */
function withoutRepositoryProviders(
  project: Project,
  loaded: LoadExtensionsResult,
): LoadExtensionsResult {
  const isOutside = ({ extensionPath }: { extensionPath: string }): boolean =>
    !isInRepository(project, dirname(realpathSync.native(extensionPath)));
  const { runtime } = loaded;
  runtime.pendingProviderRegistrations = runtime.pendingProviderRegistrations.filter(isOutside);
  runtime.pendingNativeProviderRegistrations =
    runtime.pendingNativeProviderRegistrations.filter(isOutside);
  return loaded;
}

/** One session, which never prompts, hosts the extensions for the whole pool. */
async function startExtensions(
  services: AgentSessionServices,
  model: ChatModel,
): Promise<ExtraTools> {
  const { session } = await createAgentSessionFromServices({
    services,
    model,
    sessionManager: SessionManager.inMemory(services.cwd),
    noTools: "builtin",
  });
  await session.bindExtensions({});
  const runner = session.extensionRunner;
  const { beforeToolCall, afterToolCall, onPayload } = session.agent;
  return {
    tools: wrapRegisteredTools(runner.getAllRegisteredTools(), runner),
    hooks: { beforeToolCall, afterToolCall, onPayload },
    async close() {
      await runner.emit({ type: "session_shutdown", reason: "quit" });
      session.dispose();
      await services.modelRuntime.dispose();
    },
  };
}

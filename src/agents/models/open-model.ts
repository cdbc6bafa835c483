import type { Models, ModelThinkingLevel } from "@earendil-works/pi-ai";
import { clampThinkingLevel } from "@earendil-works/pi-ai";
import { registerLazyBedrockProvider } from "@earendil-works/pi-ai/lazy-bedrock-provider";
import { registerLazyOAuthFlows } from "@earendil-works/pi-ai/lazy-oauth";
import { builtinModels } from "@earendil-works/pi-ai/providers/all";
import type { Settings } from "../../config/schema.ts";
import { UserError } from "../../domain/errors.ts";
import {
  type ChatModel,
  findModel,
  lowCostModel,
  nameOf,
  newerModel,
  parseModelSpec,
  providerOfKey,
  unknownModel,
} from "./choose-model.ts";
import { openCompatibleServer } from "./compatible-server.ts";

/** From the Action's inputs or the environment, never from a file in the repository. */
export type Credentials = { apiKey?: string; baseUrl?: string };

export type OpenModel = {
  models: Models;
  model: ChatModel;
  thinking: ModelThinkingLevel;
  apiKey?: string;
};

type Served = Omit<OpenModel, "thinking">;

/** What a Pi setup adds to the providers' own keys. */
export type Catalog = { models: Models; preferred?: ChatModel };

registerLazyOAuthFlows();
registerLazyBedrockProvider();

/** Undefined if nothing names a model and no credentials offer one. */
export async function openModel(
  settings: Pick<Settings, "model" | "thinking">,
  credentials: Credentials,
  catalog: Catalog = { models: builtinModels() },
): Promise<OpenModel | undefined> {
  const spec = settings.model === undefined ? undefined : parseModelSpec(settings.model);
  const found =
    credentials.baseUrl !== undefined
      ? await atAddress(spec?.name, credentials.baseUrl, credentials.apiKey, catalog.models)
      : credentials.apiKey !== undefined
        ? { models: catalog.models, model: forKey(spec?.name, credentials.apiKey, catalog.models) }
        : await fromSetup(spec?.name, catalog);
  if (!found) return undefined;
  const thinking = clampThinkingLevel(found.model, spec?.thinking ?? settings.thinking);
  return { apiKey: credentials.apiKey, ...found, thinking };
}

async function atAddress(
  name: string | undefined,
  address: string,
  apiKey: string | undefined,
  models: Models,
): Promise<Served> {
  const baseUrl = checkedAddress(address);
  const keyProvider = providerOfKey(apiKey);
  if (keyProvider === "anthropic" || (!keyProvider && name?.startsWith("anthropic/"))) {
    const model = forKey(name, apiKey, models);
    return { models, apiKey, model: { ...model, baseUrl: baseUrl.replace(/\/v1$/, "") } };
  }
  const offered = models.getModels(keyProvider ?? "openai");
  const byDefault = keyProvider ? lowCostModel(offered) : undefined;
  const known = name ? findModel(name, offered) : byDefault;
  const server = { baseUrl, apiKey };
  return { ...(await openCompatibleServer(server, known?.id ?? name, known)), apiKey };
}

function forKey(name: string | undefined, apiKey: string | undefined, models: Models): ChatModel {
  const keyProvider = providerOfKey(apiKey);
  const offered = models.getModels(keyProvider);
  if (keyProvider) {
    const model = name
      ? (findModel(name, offered) ?? newerModel(name, offered))
      : lowCostModel(offered);
    if (model) return model;
    const other = findModel(name ?? "", models.getModels());
    if (!other) throw unknownModel(name ?? "", offered);
    throw new UserError(
      `The key is one of ${keyProvider}'s, but "model" is ${nameOf(other)}. Change one of them.`,
    );
  }
  // A guess could send the key and the code to the wrong company.
  const exact = offered.find((model) => nameOf(model) === name) ?? newerModel(name ?? "", offered);
  const [model, ...others] = exact ? [exact] : offered.filter(({ id }) => id === name);
  if (model && others.length === 0) return model;
  if (name && !model) throw unknownModel(name, offered);
  throw new UserError(
    'The key does not show which provider it is for. Set "model" (--model) to provider/id.',
  );
}

/** Those who set a provider's own address variable expect their code to go nowhere else. */
async function fromSetup(
  name: string | undefined,
  { models, preferred }: Catalog,
): Promise<Served | undefined> {
  const { ANTHROPIC_BASE_URL, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
  const available = await models.getAvailable();
  const model = name
    ? (findModel(name, available) ?? newerModel(name, available))
    : (preferred ?? lowCostModel(available));
  if (OPENAI_BASE_URL && (!model || model.provider === "openai"))
    return atAddress(name, OPENAI_BASE_URL, OPENAI_API_KEY || undefined, models);
  if (ANTHROPIC_BASE_URL && model?.provider === "anthropic")
    return { models, model: { ...model, baseUrl: checkedAddress(ANTHROPIC_BASE_URL) } };

  const all = models.getModels();
  if (!model && name && !findModel(name, all) && !newerModel(name, all))
    throw unknownModel(name, all);
  return model && { models, model };
}

function checkedAddress(address: string): string {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return address.replace(/\/+$/, "");
  throw new UserError(
    "The model's base URL is not valid. Give one such as http://localhost:8080/v1.",
  );
}

import type { Api, Model, ModelThinkingLevel } from "@earendil-works/pi-ai";
import { closest } from "fastest-levenshtein";
import { UserError } from "../../domain/errors.ts";

export type ChatModel = Model<Api>;
type ModelSpec = { name: string; thinking?: ModelThinkingLevel };

/** In order of preference when several keys are set. */
const PROVIDERS = [
  { id: "anthropic", key: /^sk-ant-/, lowCost: "claude-haiku-5-5" },
  { id: "openai", key: /^sk-(proj-|svcacct-|\w+T3BlbkFJ)/, lowCost: "gpt-6-luna" },
  { id: "google", key: /^AIza/, lowCost: "gemini-3.5-flash-lite" },
  { id: "openrouter", key: /^sk-or-/, lowCost: "anthropic/claude-haiku-5.5" },
  { id: "xai", key: /^xai-/, lowCost: "grok-4.3" },
  { id: "groq", key: /^gsk_/, lowCost: "openai/gpt-oss-120b" },
];
/** People hold these credentials for other work, so code goes there only when a setting says so. */
const NEVER_BY_DEFAULT = [
  "amazon-bedrock",
  "cloudflare-ai-gateway",
  "cloudflare-workers-ai",
  "github-copilot",
  "google-vertex",
  "huggingface",
];
const LEVEL_SUFFIX = /^(.+):(off|minimal|low|medium|high|xhigh|max)$/;

/** Any other suffix is part of the id, as in `qwen3:8b`. */
export function parseModelSpec(text: string): ModelSpec {
  const [, name = text, thinking] = LEVEL_SUFFIX.exec(text) ?? [];
  return { name, thinking: thinking as ModelSpec["thinking"] };
}

export function providerOfKey(key: string | undefined): string | undefined {
  return PROVIDERS.find((provider) => provider.key.test(key ?? ""))?.id;
}

/** `provider/id` outranks a bare id that has a slash in it, as a gateway's ids do. */
export function findModel(name: string, models: readonly ChatModel[]): ChatModel | undefined {
  const namesakes = models.filter(({ id }) => id === name);
  return (
    models.find((model) => nameOf(model) === name) ??
    PROVIDERS.flatMap(({ id }) => namesakes.filter(({ provider }) => provider === id))[0] ??
    namesakes[0]
  );
}

/** A `provider/id` newer than the catalog borrows the price and limits of its closest namesake. */
export function newerModel(name: string, models: readonly ChatModel[]): ChatModel | undefined {
  const [provider, ...rest] = name.split("/");
  const id = rest.join("/");
  const kin = models.filter((model) => model.provider === provider);
  if (id === "" || kin.length === 0) return undefined;
  const nearest = closest(id, kin.map((model) => model.id).reverse());
  return { ...(kin.find((model) => model.id === nearest) as ChatModel), id, name: id };
}

export function lowCostModel(models: readonly ChatModel[]): ChatModel | undefined {
  const price = ({ cost }: ChatModel): number => cost.input + cost.output || Number.MAX_VALUE;
  return (
    PROVIDERS.flatMap(({ id, lowCost }) =>
      models.filter((model) => model.provider === id && model.id === lowCost),
    )[0] ??
    models
      .filter(({ provider }) => !NEVER_BY_DEFAULT.includes(provider))
      .sort((a, b) => Number(b.reasoning) - Number(a.reasoning) || price(a) - price(b))[0]
  );
}

export function unknownModel(name: string, offered: readonly ChatModel[]): UserError {
  const names = offered.map((model) => (name.includes("/") ? nameOf(model) : model.id));
  return new UserError(
    `The model "${name}" is unknown; did you mean "${closest(name, names)}"? Write a new one as provider/id; for a server of your own, give its base URL too.`,
  );
}

export function nameOf(model: ChatModel): string {
  return `${model.provider}/${model.id}`;
}

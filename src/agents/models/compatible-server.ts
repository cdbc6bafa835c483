import { createModels, createProvider, type Models } from "@earendil-works/pi-ai";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { z } from "zod";
import { UserError } from "../../domain/errors.ts";
import type { ChatModel } from "./choose-model.ts";

const PROVIDER = "server";
const ASSUMED = { contextWindow: 128_000, maxTokens: 16_384 };
/** pi keeps 4,096 tokens of a context free, so a smaller one leaves no room for an answer. */
const LEAST_CONTEXT = 8192;
const LISTING_TIMEOUT_MS = 10_000;

/** vLLM and llama.cpp each have a field for the context's size. */
const listingSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      max_model_len: z.number().nullish(),
      meta: z.object({ n_ctx: z.number().optional() }).nullish(),
    }),
  ),
});

/** A model behind any server that speaks Chat Completions. `known` lends it a price and limits. */
export async function openCompatibleServer(
  server: { baseUrl: string; apiKey?: string },
  name: string | undefined,
  known: ChatModel | undefined,
): Promise<{ models: Models; model: ChatModel }> {
  const listed = await listModels(server);
  // `openai/` may say only that the server is compatible, or be part of the id, as with gpt-oss.
  const entry =
    listed.find(({ id }) => id === name) ??
    listed.find(({ id }) => (name ? `openai/${id}` === name : listed.length === 1));
  const id = entry?.id ?? name;
  if (id === undefined) {
    const offer = listed.map((offered) => offered.id).slice(0, 10);
    throw new UserError(
      `Set "model" (--model) to one that ${new URL(server.baseUrl).origin} serves. It ${offer.length > 0 ? `lists ${offer.join(", ")}` : "gave no list: check that it runs, and that the base URL ends as its docs say, usually in /v1"}.`,
    );
  }
  const limits = known ?? ASSUMED;
  const contextWindow = entry?.max_model_len ?? entry?.meta?.n_ctx ?? limits.contextWindow;
  if (contextWindow < LEAST_CONTEXT) {
    throw new UserError(
      `The server gives ${id} a context of ${contextWindow} tokens. Start it with ${LEAST_CONTEXT} or more.`,
    );
  }
  const model: ChatModel = {
    id,
    name: id,
    api: "openai-completions",
    provider: PROVIDER,
    baseUrl: server.baseUrl,
    reasoning: known?.reasoning ?? false,
    input: ["text"],
    cost: known?.cost ?? { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow,
    maxTokens: Math.min(limits.maxTokens, Math.floor(contextWindow / 4)),
    compat: { supportsDeveloperRole: false, supportsStore: false },
  };
  const models = createModels();
  models.setProvider(
    createProvider({
      id: PROVIDER,
      // The client insists on a key, and a server that needs none ignores it.
      auth: { apiKey: { name: "key", resolve: async () => ({ auth: { apiKey: "none" } }) } },
      models: [model],
      api: openAICompletionsApi(),
    }),
  );
  return { models, model };
}

/** Empty for a server that keeps no list. */
async function listModels({ baseUrl, apiKey }: { baseUrl: string; apiKey?: string }) {
  try {
    const response = await fetch(`${baseUrl}/models`, {
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      signal: AbortSignal.timeout(LISTING_TIMEOUT_MS),
    });
    return listingSchema.parse(await response.json()).data;
  } catch {
    return [];
  }
}

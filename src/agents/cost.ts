import { calculateCost, type Usage as ProviderUsage } from "@earendil-works/pi-ai";
import { thinkingBudgetForLevel } from "@earendil-works/pi-ai/api/simple-options";
import type { Usage } from "../domain/audit-report.ts";
import type { ChatModel } from "./models/choose-model.ts";
import type { OpenModel } from "./models/open-model.ts";

/** Code takes three to four bytes a token. Two also covers the surcharge for writing a cache. */
const LEAST_BYTES_PER_TOKEN = 2;

/** In US dollars, at the model's list price and with nothing cached. */
export function priceOf(model: ChatModel, input: number, output: number): number {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  const usage = { input, output, cacheRead: 0, cacheWrite: 0, totalTokens: input + output, cost };
  return calculateCost(model, usage).total;
}

export function isPriced(model: ChatModel): boolean {
  return model.cost.input + model.cost.output > 0;
}

/** The most that a request could cost. */
export function worstCostOf(
  { model, thinking }: OpenModel,
  messages: readonly unknown[],
  maxTokens: number,
): number {
  const input = Buffer.byteLength(JSON.stringify(messages)) / LEAST_BYTES_PER_TOKEN;
  // Older models think on top of `maxTokens`.
  const thought = thinking === "off" ? 0 : thinkingBudgetForLevel(thinking);
  return priceOf(model, input, maxTokens + thought);
}

export function usageOf({ input, cacheRead, cacheWrite, output, cost }: ProviderUsage): Usage {
  return {
    requests: 1,
    inputTokens: input + cacheWrite + cacheRead,
    cachedTokens: cacheRead,
    outputTokens: output,
    cost: cost.total,
  };
}

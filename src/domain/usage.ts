import type { Usage } from "./audit-report.ts";
import { sumOf } from "./collections.ts";

export function sumUsage(usages: readonly Usage[]): Usage {
  return mapUsage((field) => sumOf(usages, (usage) => usage[field]));
}

/** Shares by weight that add up to `usage`. Counts stay whole numbers. */
export function splitUsage(usage: Usage, weights: readonly number[]): Usage[] {
  const total = sumOf(weights, (weight) => weight);
  let before = 0;
  return weights.map((weight) => {
    const [from, to] = [before / total, (before + weight) / total];
    before += weight;
    return mapUsage((field) => {
      const round = field === "cost" ? Number : Math.ceil;
      return round(usage[field] * to) - round(usage[field] * from);
    });
  });
}

function mapUsage(figureOf: (field: keyof Usage) => number): Usage {
  return {
    requests: figureOf("requests"),
    inputTokens: figureOf("inputTokens"),
    cachedTokens: figureOf("cachedTokens"),
    outputTokens: figureOf("outputTokens"),
    cost: figureOf("cost"),
  };
}

import { posix } from "node:path";
import { getInput, getMultilineInput } from "@actions/core";
import type { SettingOverrides } from "../../config/schema.ts";
import { UserError } from "../../domain/errors.ts";

export type Inputs = ReturnType<typeof readInputs>;

/** The defaults are in action.yml, and the runner fills them in. */
export function readInputs() {
  const overrides: SettingOverrides = {
    python: optional("python"),
    model: optional("model"),
    maxCost: optional("max-cost") === undefined ? undefined : Number(getInput("max-cost")),
  };
  return {
    mode: optional("mode")?.toLowerCase(),
    token: getInput("github-token"),
    apiKey: optional("api-key"),
    baseUrl: optional("base-url"),
    overrides,
    scope: { name: getInput("name"), prefix: prefixOf(getInput("root")) },
    pytestArgs: getMultilineInput("pytest-args"),
    all: flag("all"),
    shadow: flag("shadow"),
    junit: optional("junit"),
    evidence: flag("evidence"),
    maxComments: wholeNumber("max-comments", 0, 30),
    maxEdits: wholeNumber("max-edits", 1, 200),
    shard: optional("shard"),
    maxShards: wholeNumber("max-shards", 1, 256),
    shardSeconds: wholeNumber("shard-seconds", 1, 21_600),
    handoverFolder: optional("handover-folder"),
  };
}

function optional(name: string): string | undefined {
  return getInput(name) || undefined;
}

function flag(name: string): boolean {
  const text = getInput(name);
  if (/^(true|false|)$/i.test(text)) return text.toLowerCase() === "true";
  throw new UserError(`The input \`${name}\` is "${text}". Give true or false.`);
}

function wholeNumber(name: string, least: number, most: number): number {
  const text = getInput(name);
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new UserError(
    `The input \`${name}\` is "${text}". Give a number from ${least} to ${most}.`,
  );
}

function prefixOf(root: string): string {
  const prefix = posix.normalize(`./${root.replaceAll("\\", "/")}/`);
  if (/^[\\/]|:/.test(root) || prefix.startsWith("../")) {
    throw new UserError(
      `The input \`root\` is "${root}". Give a folder from the repository's top.`,
    );
  }
  return prefix === "./" ? "" : prefix;
}

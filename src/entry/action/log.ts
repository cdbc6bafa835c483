import { randomUUID } from "node:crypto";
import * as core from "@actions/core";
import { messageOf, UserError } from "../../domain/errors.ts";

/** The runner shows no more annotations of one level than this. */
export const MAX_ANNOTATIONS = 10;

/** The runner drops a longer step summary without a word. */
const SUMMARY_BYTES = 1024 * 1024;
const ANNOTATION_LENGTH = 4000;
const LEVELS = { error: core.error, warning: core.warning, notice: core.notice };
/** Some gateways take any key, and blanking "none" wherever it occurs would mangle the text. */
const SHORTEST_SECRET = 8;

/** The runner masks only logs, and only what it knows to be secret. */
export function redact(text: string): string {
  return ["github-token", "api-key"]
    .map((name) => core.getInput(name))
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((clean, secret) => clean.replaceAll(secret, "***"), text);
}

export function redactData<T>(data: T): T {
  return JSON.parse(redact(JSON.stringify(data)));
}

/** The runner obeys `##[name]` anywhere in a line, so commands are off while any text goes out. */
export function say(text: string): void {
  const resume = randomUUID();
  core.info(`::stop-commands::${resume}\n${redact(text)}\n::${resume}::`);
}

export function annotate(
  level: keyof typeof LEVELS,
  text: string,
  place: core.AnnotationProperties = {},
): void {
  LEVELS[level](redact(text).slice(0, ANNOTATION_LENGTH), place);
}

export async function summarize(markdown: string): Promise<void> {
  const fitting = Buffer.from(redact(markdown)).subarray(0, SUMMARY_BYTES / 2);
  await attempt("write the job summary", () => core.summary.addRaw(`${fitting}\n\n`).write());
}

export function fail(text: string): void {
  annotate("error", text);
  process.exitCode = 1;
}

/** For work whose failure must not change the step's verdict. */
export async function attempt<T>(task: string, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    annotate("warning", `tests-diet could not ${task}: ${explain(error)}`);
    return undefined;
  }
}

/** An unexpected error is a bug, so its stack goes to the log. */
export function explain(error: unknown): string {
  if (error instanceof Error && !(error instanceof UserError)) say(error.stack ?? "");
  return messageOf(error);
}

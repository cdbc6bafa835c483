/** A runner obeys `::name::` at the start of a line, and `##[name]` anywhere in one. */
const BEFORE_WORKFLOW_COMMAND = /^[^\S\n]*:(?=:)|##(?=\[)/gm;
const WORD_JOINER = "\u2060";

/** Lines that hold paths, messages or a model's words, made unable to steer a terminal or a workflow. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "").replace(BEFORE_WORKFLOW_COMMAND, `$&${WORD_JOINER}`);
}

/** One inert line. */
export function printable(text: string): string {
  return inert(text.replace(/\p{Cc}/gu, " ").trimEnd());
}

/** The same value to a JSON reader. No line of JSON starts with a colon. */
export function inertJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replaceAll("##[", "##\\u005b");
}

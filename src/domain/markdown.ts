import { oneLine } from "./one-line.ts";
import { anyOf } from "./patterns.ts";

/** GitHub finds mentions and references after it has rendered Markdown, so `\` cannot stop them. */
const WORD_JOINER = "\u2060";

const INLINE_SYNTAX = anyOf(
  [
    /[\\`*[\]|~$]/,
    // Inside a word, `_` is no emphasis.
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    // What makes a bare address a link.
    /:(?=\/\/)|(?<=www)\./,
  ],
  "giu",
);
const BLOCK_SYNTAX = /^[#+=-]|(?<=^\d+)[.)]/;
const REFERENCE = /@(?=[\w.+-])|#(?=\d)|\bGH-(?=\d)/gi;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** One line that shows as it was written: it makes no HTML, mention, link, marker or table cell. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(INLINE_SYNTAX, "\\$&")
    .replace(BLOCK_SYNTAX, "\\$&")
    .replace(REFERENCE, `$&${WORD_JOINER}`)
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

/** Inline code, on one line. */
export function codeSpan(text: string): string {
  const code = oneLine(text).replaceAll("<!--", `<${WORD_JOINER}!--`) || " ";
  const ticks = "`".repeat(longestTickRun(code) + 1);
  const padding = code.startsWith("`") || code.endsWith("`") ? " " : "";
  return `${ticks}${padding}${code}${padding}${ticks}`;
}

/**
 * A code block that its content cannot close. The content stays exact, as a suggestion needs, so
 * whoever reads a marker from a comment must read it from a fixed place.
 */
export function fence(code: string, language = ""): string {
  const ticks = "`".repeat(Math.max(3, longestTickRun(code) + 1));
  const body = code === "" || code.endsWith("\n") ? code : `${code}\n`;
  return `${ticks}${language.replace(/[^\w+#-]/g, "")}\n${body}${ticks}`;
}

function longestTickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

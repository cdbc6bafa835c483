import { hasMarker } from "./markers.ts";

export type SlashCommand = { name: string; operands: string[] };

/** Four spaces would make the line a code block, and `>` a quotation. */
const COMMAND = /^[^\S\t]{0,3}\/tests-diet(?:\s+(.*))?$/i;
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)$/;
const HIDING_TAG = /<!--|-->|<(\/?)(?:pre|code|blockquote)\b/gi;

/** The first line of a comment that is a command, and is not being quoted or shown as code. */
export function parseCommand(body: string): SlashCommand | undefined {
  if (hasMarker(body)) return undefined;
  let openFence: string | undefined;
  let openTags = 0;
  let quoted = false;
  // Markdown reads an indented line as code, but in a one-line comment it is a slip of the hand.
  const lines = body.trim().includes("\n") ? body.split(/\r\n?|\n/) : [body.trim()];
  for (const line of lines) {
    const [, fence, afterFence] = FENCE.exec(line) ?? [];
    if (openFence) {
      if (fence?.startsWith(openFence) && !afterFence?.trim()) openFence = undefined;
    } else if (fence && !afterFence?.includes("`")) openFence = fence;
    else {
      // A quotation runs on to the next blank line.
      quoted = line.trim() !== "" && (quoted || line.trimStart().startsWith(">"));
      const command = quoted || openTags > 0 ? null : COMMAND.exec(line.trimEnd());
      if (command) return commandOf(command[1] ?? "");
      for (const [tag, slash] of line.matchAll(HIDING_TAG)) {
        openTags = Math.max(0, openTags + (tag === "-->" || slash ? -1 : 1));
      }
    }
  }
  return undefined;
}

function commandOf(text: string): SlashCommand {
  const [name = "help", ...operands] = text.toLowerCase().match(/[^\s,`]+/g) ?? [];
  return { name, operands };
}

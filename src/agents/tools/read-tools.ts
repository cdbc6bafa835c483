import { posix } from "node:path";
import type { AgentTool } from "@earendil-works/pi-agent-core";
import { z } from "zod";
import { pathPrefix } from "../../domain/ids.ts";
import type { SourceTree } from "../../domain/source.ts";
import { isForeign } from "../../languages/own-files.ts";
import { defineTool } from "./define-tool.ts";

const READ_CHARACTERS = 40_000;
const MOST_MATCHES = 60;
const MATCH_CHARACTERS = 200;

const readSchema = z.object({
  path: z.string(),
  startLine: z.number().optional(),
  endLine: z.number().optional(),
});
const searchSchema = z.object({
  text: z.string().min(1),
  under: z.string().optional().describe("A path prefix. Needed for vendored or built code."),
});

/** They look paths up in the tree and never touch the disk, so no path or link can lead out. */
export function createReadTools(tree: SourceTree): AgentTool[] {
  return [
    defineTool("read_file", "Read a tracked file.", readSchema, (input) => readFile(tree, input)),
    defineTool(
      "search",
      "Find exact text in tracked files and their paths.",
      searchSchema,
      (input) => search(tree, input),
    ),
  ];
}

function readFile(tree: SourceTree, input: z.infer<typeof readSchema>): string {
  const source = tree.read(posix.normalize(input.path));
  if (!source) throw new Error(`${input.path} is not a tracked text file that you may read.`);
  const first = Math.max(1, Math.floor(input.startLine ?? 1));
  const text = source.text
    .split(/\r?\n/, input.endLine || undefined)
    .slice(first - 1)
    .join("\n");
  if (text.length <= READ_CHARACTERS) return text || "There is nothing in those lines.";
  const shown = text.slice(0, READ_CHARACTERS);
  return `${shown}\n[left out from line ${first + shown.split("\n").length - 1}]`;
}

/** Exact text, since a model's regular expression could run for hours. */
function search(tree: SourceTree, { text, under }: z.infer<typeof searchSchema>): string {
  const prefix = pathPrefix(under);
  const matches: string[] = [];
  for (const path of tree.paths) {
    if (matches.length > MOST_MATCHES) break;
    if (!path.startsWith(prefix) || (prefix === "" && isForeign(path, tree))) continue;
    if (path.includes(text)) matches.push(path);
    const content = tree.read(path)?.text;
    if (!content?.includes(text)) continue;
    for (const [index, line] of content.split("\n").entries()) {
      if (line.includes(text))
        matches.push(`${path}:${index + 1}: ${line.trim().slice(0, MATCH_CHARACTERS)}`);
    }
  }
  const more = matches.length > MOST_MATCHES ? ["[more left out; narrow the search]"] : [];
  return [...matches.slice(0, MOST_MATCHES), ...more].join("\n") || "No match.";
}

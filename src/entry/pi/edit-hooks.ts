import { readFileSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { LIMITS } from "../../domain/limits.ts";
import type { SourceText } from "../../domain/source.ts";
import { statIfPresent } from "../../system/stat.ts";
import { decodeSource } from "../../system/text.ts";
import { absolutePath, projectPath, suiteIfUsable } from "./suite.ts";

const EDITED_FILE = "tests-diet-edited-file";

/** Absolute paths. They are kept in pi's session, so they outlast /reload and a resume. */
export function editedFiles({ sessionManager }: ExtensionContext): string[] {
  return sessionManager
    .getEntries()
    .flatMap((entry) =>
      entry.type === "custom" && entry.customType === EDITED_FILE ? [String(entry.data)] : [],
    );
}

/** Remembers which files the agent edits, and tells it when a test that it wrote is waste. */
export function watchEdits(pi: ExtensionAPI): void {
  const editing = new Map<string, { file: string; before: SourceText | undefined }>();

  pi.on("tool_call", ({ toolName, toolCallId, input }, { cwd }) => {
    if (toolName !== "edit" && toolName !== "write") return;
    const file = absolutePath(cwd, String(input.path));
    editing.set(toolCallId, { file, before: readPython(file) });
  });

  pi.on("tool_result", async ({ toolCallId, isError, content, structuredContent }, context) => {
    const edit = editing.get(toolCallId);
    editing.delete(toolCallId);
    if (!edit || isError) return undefined;
    if (!editedFiles(context).includes(edit.file)) pi.appendEntry(EDITED_FILE, edit.file);

    const after = readPython(edit.file);
    const suite = after && (await suiteIfUsable(context.cwd));
    if (!suite) return undefined;
    const path = projectPath(suite, context.cwd, edit.file);
    if (!suite.isMember(path)) return undefined;
    const { adviseOnEdit } = await import("../../commands/edit-advice.ts");
    const text = await adviseOnEdit(suite, { path, before: edit.before, after });
    return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
  });
}

function readPython(file: string): SourceText | undefined {
  const stats = file.endsWith(".py") ? statIfPresent(file) : undefined;
  const isReadable = stats?.isFile() && stats.size <= LIMITS.sourceBytes;
  return isReadable ? decodeSource(readFileSync(file)) : undefined;
}

import { isUtf8 } from "node:buffer";
import type { SourceText } from "../domain/source.ts";

const CODING_LINE = /^(?:[ \t\f]*(?:#[^\n]*)?\r?\n)?[ \t\f]*#[^\n]*?coding[:=][ \t]*[-\w.]+/;

/** Undefined for bytes that are neither UTF-8 nor source with a coding line. */
export function decodeSource(bytes: Buffer): SourceText | undefined {
  if (isUtf8(bytes)) return { text: bytes.toString(), encoding: "utf8" };
  // Latin-1 gives each byte its own character, so an edit keeps any declared encoding intact.
  const text = bytes.toString("latin1");
  return CODING_LINE.test(text) ? { text, encoding: "latin1" } : undefined;
}

/** Settings or prose as an editor or a shell saved it. Windows PowerShell's `>` writes UTF-16. */
export function decodeSaved(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString("utf16le", 2);
  return bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
}

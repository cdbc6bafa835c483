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

import { hash } from "node:crypto";

/** 64 bits as hex: for telling versions of something apart, not for security. */
export function contentHash(content: string | Uint8Array): string {
  return hash("sha1", content).slice(0, 16);
}

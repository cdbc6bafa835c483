import type { Language } from "../definition.ts";
import { blanking } from "../syntax.ts";
import { javascript } from "./javascript.ts";

export const typescript: Language = {
  ...javascript,
  name: "typescript",
  grammars: { ts: "typescript", mts: "typescript", cts: "typescript", tsx: "tsx" },
  // As in `vi.importActual<typeof import("fs")>()`.
  mask: blanking(/(?<=\w)<\s*typeof import\([^()]*\)\s*>(?=\()/g),
};

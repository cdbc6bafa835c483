import type { Language } from "../definition.ts";
import { javascript } from "./javascript.ts";

export const typescript: Language = {
  ...javascript,
  name: "typescript",
  grammars: { ts: "typescript", mts: "typescript", cts: "typescript", tsx: "tsx" },
};

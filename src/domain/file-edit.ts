import type { ProjectPath } from "./ids.ts";
import type { Span } from "./source.ts";

export type Replacement = Span & { text: string };

/** Previews, suggestion blocks and writes all come from this one description. */
export type FileEdit = {
  path: ProjectPath;
  /** `contentHash` of the text that the offsets refer to. */
  baseHash: string;
  replacements: readonly Replacement[];
  /** Nothing of use is left in the file, so it goes. The replacements still empty it. */
  removesFile: boolean;
  /** Ids of the findings that it carries out. */
  findings: readonly string[];
};

import type { Environment } from "./test-map.ts";

/** The Python that the tests run on, as it is now. */
export type Installation = {
  interpreter: string;
  /** The folders on `sys.path`. */
  folders: string[];
  /** By normalised name. `metadata` is the `.dist-info` folder. */
  distributions: Map<string, { version: string; metadata: string }>;
};

export function normalisedName(distribution: string): string {
  return distribution.toLowerCase().replace(/[-_.]+/g, "-");
}

export function environmentOf({ interpreter, distributions }: Installation): Environment {
  const versions = [...distributions].map(([name, { version }]) => [name, version]);
  return { interpreter, packages: Object.fromEntries(versions) };
}

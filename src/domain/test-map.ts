import type { ProjectPath } from "./ids.ts";
import type { Shard, TestResult } from "./test-run.ts";

/** A file that was opened, with the project's function or the library that opened it. */
export type Read = { path: ProjectPath; source?: ProjectPath; function?: string; library?: string };

/** A stretch of a pytest run to which what ran, and what was touched, is credited. */
export type Unit = {
  /**
   * `session` is start-up and the hooks before the tests; `statement` is at a module's top level;
   * `fixture` is wider than a function; `retired` holds lines that are no other unit's: those
   * of replaced units, and those run between or after the tests.
   */
  kind: "session" | "retired" | "collection" | "statement" | "fixture" | "test";
  /** A test's node id, a fixture's name, or the path of what is collected or holds the statement. */
  name: string;
  line?: number;
  outcome?: TestResult["outcome"];
  seconds?: number;
  fixtures?: string[];
  /** The fixture units that it relies on, by index. */
  uses?: number[];
  /** The names in the code that it made of text and ran, such as doctests and templates. */
  names?: string[];
  /** Modules that it was the first to import. */
  loads?: ProjectPath[];
  /** Modules that it got hold of by a computed name, or ran as scripts, so any name may matter. */
  holds?: ProjectPath[];
  /** Modules that a library imported meanwhile, and may keep for later tests. */
  lends?: ProjectPath[];
  /** Code that it ran out of the recorder's sight, such as an extension module. */
  runs?: ProjectPath[];
  reads?: Read[];
  lists?: ProjectPath[];
  probes?: ProjectPath[];
  /** Modules that it tried to import, in vain. */
  misses?: string[];
  /** The programs that it started. */
  starts?: string[];
  /** What it did that could not be observed. */
  blind?: string[];
};

export const SESSION = 0;
export const RETIRED = 1;

/** Lines that the same units ran. `runs` holds, in turn, a gap and a count of unit indexes. */
export type LineGroup = [lines: number[], runs: number[]];

/** A function was entered at `line` from a line of `caller`. Each unit shows only its first caller. */
export type Call = [line: number, caller: ProjectPath, callerLine: number];

/** A Python file that was loaded. Its parts are decoded only when they are asked for. */
export type MappedSource = {
  /** As it was when it ran. Never kept for a file that git ignores, which may hold secrets. */
  text(): string | undefined;
  /** The vocabulary of that text, so that a search need not read it. */
  words(): string | undefined;
  groups(): LineGroup[];
  calls(): Call[];
};

export type Environment = {
  /** The implementation, its version and the platform. */
  interpreter: string;
  /** Each installed distribution's version, by its normalised name. */
  packages: Record<string, string>;
};

/** What one run of pytest showed. */
export type Recording = {
  units: Unit[];
  lines: Map<ProjectPath, LineGroup[]>;
  calls: Map<ProjectPath, Call[]>;
  /** The files in which pytest looked for tests, in the suite's order. */
  suiteFiles: ProjectPath[];
  /** The modules that ran to their end. */
  loaded: Set<ProjectPath>;
  /** The names under which the project's files were imported. */
  modules: [name: string, path: ProjectPath][];
  /** The names of the modules that came from elsewhere. */
  outside: string[];
};

export type TestMap = Pick<Recording, "units" | "suiteFiles" | "modules" | "outside"> & {
  /** False while the map knows only the test files that happened to be selected. */
  complete: boolean;
  /** A hash of the pytest arguments and variables that shape the suite. */
  invocation: string;
  environment: Environment;
  /** Of pytest's own settings, and of what in `pyproject.toml` may shape the environment. */
  fingerprints: { pytest: string; pyproject: string };
  /** Of every file in the repository, and of ignored ones that were touched. Empty if unknown. */
  hashes: Map<ProjectPath, string>;
  untracked: ProjectPath[];
  sources: Map<ProjectPath, MappedSource>;
  /** Test files that were due, but could not be collected or were held back. */
  owed: ProjectPath[];
  /** In a shard's map, the units from `firstFresh` on are the ones that this shard recorded. */
  shard?: Shard & { partition: string; firstFresh: number };
};

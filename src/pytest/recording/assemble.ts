import { append } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { groupLines, runsOfUnits } from "../../domain/line-groups.ts";
import { RETIRED, type Recording, SESSION, type Unit } from "../../domain/test-map.ts";
import type { PytestRun } from "../../domain/test-run.ts";
import { dropRepeats } from "../../domain/units.ts";
import { describeChild } from "./children.ts";
import { type Entry, FILE_STRIDE, type Journal } from "./journals.ts";

/** `pathsOf` gives a path's names in the project: a link's target last, none for a by-product. */
export type Naming = { gitRoot: string; pathsOf(absolute: string): ProjectPath[] };

type Assembly = Naming & {
  children: Map<number, Journal>;
  units: Unit[];
  indexes: Map<string, number>;
  /** By file, then by line: the units that ran it. */
  ran: Map<ProjectPath, number[][]>;
  calls: Recording["calls"];
  suiteFiles: Set<ProjectPath>;
  loaded: Set<ProjectPath>;
  modules: Map<string, [string, ProjectPath]>;
  outside: Set<string>;
  planned: number;
};

/** Undefined unless every test that pytest meant to run has both a result and a record. */
export function assemble(
  journals: readonly Journal[],
  run: PytestRun,
  naming: Naming,
): Recording | undefined {
  const assembly: Assembly = {
    ...naming,
    children: new Map(journals.map((journal) => [journal.pid, journal])),
    units: [
      { kind: "session", name: "" },
      { kind: "retired", name: "" },
    ],
    indexes: new Map([
      ["session ", SESSION],
      ["retired ", RETIRED],
    ]),
    ran: new Map(),
    calls: new Map(),
    suiteFiles: new Set(),
    loaded: new Set(),
    modules: new Map(),
    outside: new Set(),
    planned: -1,
  };
  for (const journal of journals) if (journal.isPytest) readProcess(assembly, journal);

  const { units, indexes, planned } = assembly;
  for (const { id, outcome, seconds } of run.results) {
    const unit = units[indexes.get(`test ${id}`) ?? -1];
    if (!unit) return undefined;
    Object.assign(unit, { outcome, seconds: Math.round(seconds * 1e4) / 1e4 });
  }
  if (planned < 0 || run.results.length < planned) return undefined;

  const lines = [...assembly.ran].map(([path, byLine]) => {
    const entries = Object.entries(byLine).map(
      ([line, ran]) => [Number(line), runsOfUnits(ran)] as const,
    );
    return [path, groupLines(entries)] as const;
  });
  return {
    units: units.map(dropRepeats),
    lines: new Map(lines),
    calls: assembly.calls,
    suiteFiles: [...assembly.suiteFiles],
    loaded: assembly.loaded,
    modules: [...assembly.modules.values()],
    outside: [...assembly.outside],
  };
}

/** All that a child does is credited to `starter`, the unit that started it. */
function readProcess(assembly: Assembly, journal: Journal, starter?: number): void {
  const files: { path: ProjectPath; byLine: number[][] }[] = [];
  const indexes: number[] = [];
  const fileAt = (place: number) => files[Math.floor(place / FILE_STRIDE)];
  const pathOf = (absolute: string) => assembly.pathsOf(absolute).at(-1) ?? "";

  for (const entry of journal.entries()) {
    switch (entry[0]) {
      case "file": {
        const path = pathOf(entry[2]);
        files[entry[1]] = { path, byLine: assembly.ran.get(path) ?? [] };
        if (path) assembly.ran.set(path, files[entry[1]]?.byLine ?? []);
        break;
      }
      case "unit": {
        const [, number, kind, name] = entry;
        const unit: Unit =
          kind === "statement"
            ? { kind, name: fileAt(name)?.path ?? "", line: name % FILE_STRIDE }
            : { kind, name: kind === "collection" ? pathOf(name) : name };
        indexes[number] = starter ?? indexOf(assembly, unit);
        break;
      }
      case "ran": {
        const index = indexes[entry[1]] ?? SESSION;
        for (const place of entry[2]) {
          const byLine = fileAt(place)?.byLine ?? [];
          const line = place % FILE_STRIDE;
          if (byLine[line]) byLine[line].push(index);
          else byLine[line] = [index];
        }
        break;
      }
      case "calls":
        for (let index = 0; index < entry[1].length; index += 2) {
          const [callee = 0, caller = 0] = entry[1].slice(index, index + 2);
          const [to, from] = [fileAt(callee)?.path, fileAt(caller)?.path];
          if (to && from)
            append(assembly.calls, to, [callee % FILE_STRIDE, from, caller % FILE_STRIDE]);
        }
        break;
      case "module":
        assembly.modules.set(`${entry[1]} ${entry[2]}`, [entry[1], pathOf(entry[2])]);
        break;
      case "loaded":
        assembly.loaded.add(fileAt(entry[1])?.path ?? "");
        break;
      case "outside":
        for (const name of entry[1]) assembly.outside.add(name);
        break;
      case "planned":
        assembly.planned = Math.max(assembly.planned, entry[1]);
        break;
      case "pytest":
      case "end":
        break;
      default:
        credit(assembly, entry, indexes, starter !== undefined);
    }
  }
}

/** xdist's workers each collect and import alike, so equal units become one. */
function indexOf({ units, indexes }: Assembly, unit: Unit): number {
  const key = `${unit.kind} ${unit.name}${unit.line === undefined ? "" : `:${unit.line}`}`;
  // Fixtures of one name may be quite different ones.
  const index = (unit.kind === "fixture" ? undefined : indexes.get(key)) ?? units.push(unit) - 1;
  indexes.set(key, index);
  return index;
}

function credit(assembly: Assembly, entry: Entry, indexes: number[], inChild: boolean): void {
  const index = indexes[entry[1] as number] ?? SESSION;
  const unit = assembly.units[index] as Unit;
  const add = <
    Key extends "fixtures" | "names" | "uses" | "reads" | "misses" | "starts" | "blind" | PathList,
  >(
    key: Key,
    ...values: NonNullable<Unit[Key]>[number][]
  ) => {
    unit[key] ??= [];
    (unit[key] as unknown[]).push(...values);
  };

  switch (entry[0]) {
    case "reads": {
      const source = entry[3] ? assembly.pathsOf(entry[3]).at(-1) : undefined;
      // What a child caches ends with it.
      const reader = inChild ? {} : source ? { source, function: entry[4] } : { library: entry[5] };
      add("reads", ...assembly.pathsOf(entry[2]).map((path) => ({ path, ...reader })));
      break;
    }
    case "loads":
    case "holds":
    case "lends":
    case "runs":
    case "lists":
    case "probes":
      add(
        inChild && /^(loads|lends)$/.test(entry[0]) ? "holds" : entry[0],
        ...assembly.pathsOf(entry[2]),
      );
      break;
    case "misses":
    case "blind":
      add(entry[0], entry[2]);
      break;
    case "fixtures":
    case "names":
      add(entry[0], ...entry[2]);
      break;
    case "uses":
      add("uses", indexes[entry[2]] ?? SESSION);
      break;
    case "collects":
      assembly.suiteFiles.add(unit.name);
      break;
    case "starts": {
      const [, , pid, command, folder, library] = entry;
      const child = describeChild(command, folder, assembly.gitRoot);
      const journal = child.isOneProgram ? assembly.children.get(pid) : undefined;
      assembly.children.delete(pid);
      add("starts", child.program);
      if (journal) readProcess(assembly, journal, index);
      else if (child.mayReadRepository && !isReportLabel(unit, child.program, library))
        add("blind", `the child process ${child.program}`);
    }
  }
}

/** A plugin such as pytest-benchmark asks git, outside any test, for a commit to name in its report. */
function isReportLabel({ kind }: Unit, program: string, library: string): boolean {
  return (kind === "session" || kind === "retired") && program === "git" && library !== "";
}

type PathList = "loads" | "holds" | "lends" | "runs" | "lists" | "probes";

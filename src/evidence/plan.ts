import type { NodeId, ProjectPath, TestId } from "../domain/ids.ts";
import type { Mutant } from "./mutants/mutant.ts";
import type { Sources } from "./sources.ts";
import { joinLines, type Lines, type Suite } from "./suite.ts";
import { type Ledger, testsWith } from "./trials/ledger.ts";

/** A test is `measured` only if this many of its most telling mutants, or all of them, are settled. */
export const REQUIRED_MUTANTS = 100;
/** Past this many mutants of one statement, as in a long table, each further one tells less. */
const CROWD = 8;

export type Planner = {
  /** What the test runs in the suite, and what it runs alone. */
  linesOf(test: TestId): Lines;
  /** The mutants of those lines and of the constants that they name, the most telling first. */
  planFor(test: TestId): readonly Mutant[];
  /** The tests that can reach a planned mutant, with the rows that do. */
  runnersOf(mutant: Mutant): ReadonlyMap<TestId, readonly NodeId[]>;
  /** Whether every one of them has a clear verdict on it. */
  isExhausted(mutant: Mutant): boolean;
};

type Place = { path: ProjectPath; line: number };

export function createPlanner(suite: Suite, sources: Sources, ledger: Ledger): Planner {
  const plans = new Map<TestId, Mutant[]>();
  /** For each group of mutants, the statements through which tests reach it, and who planned it. */
  const reach = new Map<readonly Mutant[], { places: Map<string, Place>; planners: Set<TestId> }>();
  const groupOf = new Map<Mutant, readonly Mutant[]>();

  function linesOf(test: TestId): Lines {
    const alone = Object.entries(ledger.conduct.get(test)?.alone?.lines ?? {});
    if (alone.length === 0) return suite.linesOf(test);
    const statements = alone.flatMap(([path, lines]) => {
      const file = sources.isTestCode(path) ? undefined : sources.file(path);
      return file ? [[path, lines.map(file.statementAt)] as const] : [];
    });
    return joinLines([suite.linesOf(test), new Map(statements)]);
  }

  function groupsAt({ path, line }: Place): (readonly Mutant[])[] {
    const file = sources.file(path);
    if (!file) return [];
    const statement = file.statementAt(line);
    const constants = file
      .namesAt(statement)
      .flatMap((name) =>
        sources.homesOf(name, path).map((home) => sources.file(home)?.constant(name) ?? []),
      );
    return sources.isTestCode(path) ? constants : [file.mutantsAt(statement), ...constants];
  }

  function plan(test: TestId): Mutant[] {
    const rarities = new Map<readonly Mutant[], number>();
    for (const place of placesOf(linesOf(test))) {
      // The fewer tests run a line, the likelier that this one alone checks it.
      const rarity = Math.log2(Math.max(1, suite.runnersOf(place.path, place.line).size));
      for (const group of groupsAt(place).filter(({ length }) => length > 0)) {
        rarities.set(group, Math.min(rarity, rarities.get(group) ?? rarity));
        const known = reach.get(group) ?? { places: new Map(), planners: new Set() };
        known.places.set(`${place.path}:${place.line}`, place);
        known.planners.add(test);
        reach.set(group, known);
        for (const mutant of group) groupOf.set(mutant, group);
      }
    }
    return [...rarities]
      .flatMap(([group, rarity]) =>
        group.map((mutant, index) => ({
          mutant,
          rank: rarity + mutant.bluntness + Math.log2(Math.max(1, index / CROWD)),
        })),
      )
      .sort((a, b) => a.rank - b.rank)
      .map(({ mutant }) => mutant);
  }

  function runnersOf(mutant: Mutant): ReadonlyMap<TestId, readonly NodeId[]> {
    const known = reach.get(groupOf.get(mutant) ?? []);
    const recorded = [...(known?.places.values() ?? [])].flatMap(({ path, line }) => [
      ...suite.runnersOf(path, line),
    ]);
    const planners = [...(known?.planners ?? [])].map(
      (test) => [test, suite.passingRows(test)] as const,
    );
    return new Map([...planners, ...recorded]);
  }

  return {
    linesOf,
    planFor(test) {
      const known = plans.get(test) ?? plan(test);
      plans.set(test, known);
      return known;
    },
    runnersOf,
    isExhausted(mutant) {
      const decided = new Set(testsWith(ledger, mutant.id, "killed", "survived", "passed"));
      return [...runnersOf(mutant).keys()].every((test) => decided.has(test));
    },
  };
}

export function placesOf(lines: Lines): Place[] {
  return [...lines].flatMap(([path, numbers]) => numbers.map((line) => ({ path, line })));
}

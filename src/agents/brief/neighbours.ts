import type { TestCase, TestFile } from "../../domain/suite.ts";
import { sourceOf, wordsOf } from "./excerpt.ts";

export type PlacedTest = { file: TestFile; test: TestCase };

/** Only so many tests are listed under one word, which keeps a search's cost constant. */
const TESTS_PER_WORD = 30;
const CANDIDATES = 8;
const LEAST_LIKENESS = 0.5;
const NEAREST = 2;

/** Returns a function that finds the tests whose words are most like a test's own, nearest first. */
export function createNeighbourFinder(
  suite: readonly TestFile[],
): (placed: PlacedTest) => PlacedTest[] {
  const wordsIn = ({ file, test }: PlacedTest): Set<string> => wordsOf(sourceOf(file, test));
  const users = new Map<string, PlacedTest[]>();
  for (const placed of suite.flatMap((file) => file.cases.map((test) => ({ file, test })))) {
    for (const word of wordsIn(placed)) {
      const listed = users.get(word);
      if (!listed) users.set(word, [placed]);
      else if (listed.length <= TESTS_PER_WORD) listed.push(placed);
    }
  }

  return (placed) => {
    const words = wordsIn(placed);
    const rarity = new Map<PlacedTest, number>();
    for (const word of words) {
      const listed = users.get(word) ?? [];
      if (listed.length > TESTS_PER_WORD) continue;
      for (const other of listed) rarity.set(other, (rarity.get(other) ?? 0) + 1 / listed.length);
    }
    return [...rarity]
      .filter(([other]) => other.test !== placed.test)
      .sort(([, a], [, b]) => b - a)
      .slice(0, CANDIDATES)
      .map(([other]) => ({ other, likeness: likenessOf(words, wordsIn(other)) }))
      .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
      .sort((a, b) => b.likeness - a.likeness)
      .slice(0, NEAREST)
      .map(({ other }) => other);
  };
}

function likenessOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared);
}

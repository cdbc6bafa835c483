import type { Finding } from "../../domain/finding.ts";
import type { TestId } from "../../domain/ids.ts";
import { fence } from "../../domain/markdown.ts";
import type { SourceTree } from "../../domain/source.ts";
import type { TestCase, TestFile } from "../../domain/suite.ts";
import type { Assignment, Group } from "../groups.ts";
import { charactersIn } from "../tokens.ts";
import { excerptOf, sourceOf } from "./excerpt.ts";
import { createNeighbourFinder, type PlacedTest } from "./neighbours.ts";
import { createCodeFinder, type LinesRun } from "./related-code.ts";

export type BriefSources = {
  tree: SourceTree;
  suite: readonly TestFile[];
  ruleFindings: readonly Finding[];
  evidence?: { linesRun: LinesRun; describe(test: TestId): string };
};

/** Context grows with the tests, but even one short test gets this much, if the budget allows. */
const LEAST_CONTEXT_TOKENS = 4000;
const SHARE = { code: 0.6, neighbours: 0.2 };

/** Returns a function that writes an agent's first message: all that it would otherwise search for. */
export function createBriefer(sources: BriefSources, budget: number): (group: Group) => string {
  const { tree, suite, evidence } = sources;
  const findCode = createCodeFinder(tree, suite, evidence?.linesRun ?? (() => undefined));
  const findNeighbours = createNeighbourFinder(suite);
  const ruleNotes = new Map(
    sources.ruleFindings.map(({ test, action, reason }) => [test, `Rules: ${action}. ${reason}`]),
  );

  const notesOn = ({ tests }: Assignment): string[] =>
    tests.flatMap(({ id, name }) => {
      const notes = [ruleNotes.get(id), evidence?.describe(id)].filter(Boolean);
      return notes.length > 0 ? [`- ${name}: ${notes.join(" ")}`] : [];
    });

  return ({ assignments, tokens }) => {
    const context = Math.max(tokens, Math.min(LEAST_CONTEXT_TOKENS / SHARE.code, budget));
    const room = (share: number): number => charactersIn(context * share);
    const judged = assignments.flatMap(({ file, tests }) => tests.map((test) => ({ file, test })));
    const shown = new Set(judged.map(({ test }) => test));
    const neighbours = takeUnseen(judged.flatMap(findNeighbours), shown, room(SHARE.neighbours));
    const ownFiles = new Set(assignments.map(({ file }) => file));
    const wanted = assignments.map(({ file, tests }) => [file.path, tests.map(({ name }) => name)]);

    return [
      ...findCode(assignments, room(SHARE.code)).map(({ path, text }) =>
        section(`Code in ${path}`, text),
      ),
      ...neighbours
        .filter(({ file }) => !ownFiles.has(file))
        .map(({ file, test }) => section(`Similar test ${test.id}`, sourceOf(file, test))),
      ...assignments.map((assignment) =>
        [
          section(`Tests in ${assignment.file.path}`, excerptOf(assignment.file, shown)),
          ...notesOn(assignment),
        ].join("\n"),
      ),
      `## Tests that need a verdict, by file\n${JSON.stringify(Object.fromEntries(wanted))}`,
    ].join("\n\n");
  };
}

/** Adds those that it takes to `shown`. */
function takeUnseen(
  candidates: readonly PlacedTest[],
  shown: Set<TestCase>,
  characters: number,
): PlacedTest[] {
  let room = characters;
  return candidates.filter(({ test }) => {
    const length = test.id.length + test.span.end - test.span.start;
    if (shown.has(test) || length > room) return false;
    room -= length;
    return shown.add(test);
  });
}

function section(title: string, code: string): string {
  return `## ${title}\n${fence(code.replaceAll("\r\n", "\n").replace(/^\uFEFF/, ""))}`;
}

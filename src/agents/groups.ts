import { posix } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import type { TestCase, TestFile } from "../domain/suite.ts";
import { FRAME_CHARACTERS } from "./brief/excerpt.ts";
import { tokensIn } from "./tokens.ts";

/** The tests of one file that one agent must judge. */
export type Assignment = { file: TestFile; tests: TestCase[]; tokens: number };
export type Group = { label: string; assignments: Assignment[]; tokens: number; tests: number };

export type Sizing = {
  budget: number;
  minGroup: number;
  tolerance: number;
  /** As many verdicts as fit in one answer. */
  maxTests: number;
};

type Size = Pick<Group, "tokens" | "tests">;

/**
 * Packs each folder's files up to the budget, then joins small groups to their neighbours.
 * Files that `earlier` groups held stay together, so that a resumed audit keeps its plan.
 */
export function planGroups(
  pending: readonly { file: TestFile; tests: TestCase[] }[],
  sizing: Sizing,
  earlier: readonly (readonly ProjectPath[])[] = [],
): Group[] {
  const earlierGroup = new Map(earlier.flatMap((paths, index) => paths.map((p) => [p, index])));
  const indexOf = (group: Group): number | undefined => earlierGroup.get(firstPath(group));
  const fits = (size: Size, share: number): boolean =>
    size.tokens <= sizing.budget * share && size.tests <= sizing.maxTests;
  const overshoot = 1 + sizing.tolerance;

  const files = pending
    .toSorted((a, b) => compareByFolder(a.file.path, b.file.path))
    .flatMap(({ file, tests }) => splitFile(file, tests, (size) => fits(size, overshoot)))
    .map(groupOf);
  const folders = joinWhile(files, (a, b) => {
    if (indexOf(a) !== indexOf(b)) return false;
    if (indexOf(a) !== undefined) return fits(sum(a, b), overshoot);
    return posix.dirname(firstPath(a)) === posix.dirname(firstPath(b)) && fits(sum(a, b), 1);
  });
  return joinWhile(
    folders,
    (a, b) =>
      indexOf(a) === indexOf(b) &&
      Math.min(a.tokens, b.tokens) < sizing.minGroup &&
      fits(sum(a, b), overshoot),
  ).map((group) => {
    const others = group.assignments.length - 1;
    return others > 0 ? { ...group, label: `${group.label} +${others}` } : group;
  });
}

function compareByFolder(a: ProjectPath, b: ProjectPath): number {
  const key = (path: ProjectPath): string => `${posix.dirname(path)}/\0${path}`;
  return key(a) < key(b) ? -1 : 1;
}

/** Every part repeats the file's imports, fixtures and helpers. */
function splitFile(
  file: TestFile,
  tests: readonly TestCase[],
  fits: (size: Size) => boolean,
): Assignment[] {
  const lengthOf = ({ span }: TestCase): number => span.end - span.start;
  const outsideTests = file.cases.reduce((rest, test) => rest - lengthOf(test), file.text.length);
  const frame = tokensIn(Math.min(Math.max(outsideTests, 0), FRAME_CHARACTERS));
  // A frame that fills the budget alone must not cost a request for each test.
  const hasRoom = (part: Assignment, tokens: number): boolean =>
    fits({
      tokens: part.tokens < 2 * frame ? 0 : part.tokens + tokens,
      tests: part.tests.length + 1,
    });
  const parts: Assignment[] = [];
  for (const test of tests) {
    const tokens = tokensIn(lengthOf(test));
    const part = parts.at(-1);
    if (part && hasRoom(part, tokens)) {
      part.tests.push(test);
      part.tokens += tokens;
    } else parts.push({ file, tests: [test], tokens: frame + tokens });
  }
  return parts;
}

function groupOf(assignment: Assignment): Group {
  const { file, tests, tokens } = assignment;
  const label = tests[0] === file.cases[0] ? file.path : `${file.path}:${tests[0]?.startLine}`;
  return { label, assignments: [assignment], tokens, tests: tests.length };
}

function joinWhile(groups: readonly Group[], belong: (a: Group, b: Group) => boolean): Group[] {
  const joined: Group[] = [];
  for (const group of groups) {
    const last = joined.at(-1);
    // A report names a file, so two parts of one file cannot share an agent.
    if (last && last.assignments.at(-1)?.file.path !== firstPath(group) && belong(last, group)) {
      last.assignments.push(...group.assignments);
      Object.assign(last, sum(last, group));
    } else joined.push(group);
  }
  return joined;
}

function sum(a: Size, b: Size): Size {
  return { tokens: a.tokens + b.tokens, tests: a.tests + b.tests };
}

function firstPath(group: Group): ProjectPath {
  return group.assignments[0]?.file.path ?? "";
}

import { sumOf } from "../domain/collections.ts";
import { counted } from "../domain/figures.ts";
import type { Cause, TestReport } from "../domain/test-run.ts";
import { inert } from "./terminal.ts";
import { clip, describeShadow, headlineOf, messageLines, phaseOf } from "./test-wording.ts";

/** Up to this many causes are each shown in full. More are most likely one fault's many faces. */
const FEW_CAUSES = 12;
const CROWDED_CHARACTERS = 1500;
const SHOWN_TESTS = 6;
const SHOWN_LINES = 8;
const WIDTH = 160;

/** One line on green; on red, the digest and then that line. */
export function renderTestText(report: TestReport): string {
  const { run, digest, shadow } = report;
  const missed = shadow?.missed.slice(0, SHOWN_TESTS).map((id) => `  missed ${clip(id, WIDTH)}`);
  const ending = [
    run.problem ?? [],
    // A run that never began has nothing to count.
    run.verdict === "incomplete" && run.results.length === 0 ? [] : headlineOf(report),
    shadow ? describeShadow(shadow, run) : [],
    missed ?? [],
  ];
  return inert([...renderDigest(digest), ending.flat().join("\n")].join("\n\n"));
}

function renderDigest(digest: readonly Cause[]): string[] {
  if (digest.length <= FEW_CAUSES) return digest.map(renderCause);
  const shown: string[] = [];
  let room = CROWDED_CHARACTERS;
  for (const cause of digest) {
    const text = renderCause(cause);
    room -= text.length + 2;
    if (room < 0 && shown.length > 0) break;
    shown.push(text);
  }
  const rest = sumOf(digest.slice(shown.length), ({ ids }) => ids.length);
  return [
    ...shown,
    `… and ${counted(rest, "more failure")}; \`tests-diet test --json\` lists them all.`,
  ];
}

function renderCause(cause: Cause): string {
  const [first = "", ...others] = cause.ids;
  const { location } = cause.failure;
  const code = location?.code ? `: ${location.code}` : "";
  const named = within(
    others.map((id) => `also ${clip(id, WIDTH)}`),
    SHOWN_TESTS - 1,
    400,
  );
  const unnamed = others.length - named.length;
  const details = [
    ...within(
      messageLines(cause).map((line) => clip(line, 2 * WIDTH)),
      SHOWN_LINES,
      500,
    ),
    ...(location ? [clip(`at ${location.path}:${location.line}${code}`, WIDTH)] : []),
    ...named,
    ...(unnamed > 0 ? [`and ${unnamed} more with this cause`] : []),
    `$ ${cause.reproduce}`,
  ];
  return [`FAILED ${clip(first, WIDTH)}${phaseOf(cause)}`, ...details].join("\n  ");
}

function within(lines: readonly string[], count: number, characters: number): string[] {
  let room = characters;
  return lines.slice(0, count).filter((line) => {
    room -= line.length;
    return room >= 0;
  });
}

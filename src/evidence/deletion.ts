import { sumOf } from "../domain/collections.ts";
import type { TestId } from "../domain/ids.ts";
import type { MeasuredMutant, MeasuredTest, Measurements } from "../domain/measurements.ts";
import { type Facts, factsOf, faultText, killCount } from "./facts.ts";

/** Fewer mutants than this cannot tell two tests apart: the work is done in code that we do not see. */
const THINNEST_SAMPLE = 3;

/**
 * What the findings do to a test. Only one that "stays" can be a witness: a "contested" one is
 * merged, rewritten or kept against an agent's verdict, and an "unknown" one is outside the audit.
 */
type Fate = "stays" | "contested" | "goes" | "unknown";

type DeletionVerdict =
  | { grade: "measured"; summary: string; witnesses: TestId[] }
  | { grade: "judged" | "lossy"; summary: string; onlyKills: MeasuredMutant[]; refuted: boolean };

export type DeletionJudge = {
  /** `claimed` are the ids of the test that an agent says covers this one. */
  judge(facts: Facts, claimed: readonly TestId[]): DeletionVerdict;
  /** The mutants that go uncaught once this test and the other deleted ones are gone. */
  onlyKills(facts: Facts): MeasuredMutant[];
};

/** Something that a test does, and the remaining tests that do it too. */
type Duty = { doers: ReadonlySet<TestId>; describe(): string };

export function createDeletionJudge(
  measurements: Measurements,
  fateOf: (test: TestId) => Fate,
): DeletionJudge {
  const testCode = new Set(measurements.testCode);
  const placesOf = ({ lines }: MeasuredTest) =>
    Object.entries(lines).flatMap(([path, numbers]) =>
      testCode.has(path) ? [] : numbers.map((line) => `${path}:${line}`),
    );

  const remaining = new Set<TestId>();
  const runners = new Map<string, Set<TestId>>();
  for (const test of measurements.tests) {
    if (test.outcome !== "passed" || test.unreliable || fateOf(test.id) !== "stays") continue;
    remaining.add(test.id);
    for (const place of placesOf(test)) {
      runners.set(place, (runners.get(place) ?? new Set<TestId>()).add(test.id));
    }
  }

  /** Whether the test may be what catches this mutant: only a survival that was seen says no. */
  function mayCatch({ id }: MeasuredTest, { survivedBy, unclearFor }: MeasuredMutant): boolean {
    if (!unclearFor.includes(id)) return !survivedBy.includes(id);
    // A mutant that hangs a remaining test as well is no evidence either way.
    return !unclearFor.some((other) => remaining.has(other));
  }

  function dutiesOf({ tests, killed }: Facts): Duty[] {
    const caught = tests.flatMap((test) =>
      (test.sample?.mutants ?? [])
        .flatMap((position) => measurements.mutants[position] ?? [])
        .filter((mutant) => mayCatch(test, mutant)),
    );
    return [
      ...tests.flatMap(placesOf).map((place) => ({
        doers: runners.get(place) ?? new Set<TestId>(),
        describe: () => `run ${place}`,
      })),
      ...[...new Set([...killed, ...caught])].map(({ killedBy, fault }) => ({
        doers: new Set(killedBy.filter((id) => remaining.has(id))),
        describe: () => `catch ${faultText(fault)}`,
      })),
    ];
  }

  function refute(facts: Facts, claimed: readonly TestId[]): string | undefined {
    if (claimed.length === 0) return undefined;
    const missed = facts.killed.find(({ killedBy, survivedBy, exhausted }) =>
      claimed.every((id) => survivedBy.includes(id) || (exhausted && !killedBy.includes(id))),
    );
    if (missed) return `It is no duplicate: ${claimed[0]} misses ${faultText(missed.fault)}.`;
    const twin = factsOf(claimed, measurements);
    const twinRuns = new Set(twin?.tests.flatMap(placesOf));
    const unrun = twin && facts.tests.flatMap(placesOf).find((place) => !twinRuns.has(place));
    return unrun && `It is no duplicate: ${claimed[0]} does not run ${unrun}.`;
  }

  const onlyKills = ({ killed }: Facts) =>
    killed.filter(
      ({ exhausted, killedBy }) => exhausted && killedBy.every((id) => fateOf(id) === "goes"),
    );

  function judge(facts: Facts, claimed: readonly TestId[]): DeletionVerdict {
    const refutation = refute(facts, claimed);
    const alone = onlyKills(facts);
    const refuse = (summary: string): DeletionVerdict => ({
      grade: alone.length > 0 ? "lossy" : "judged",
      summary,
      onlyKills: alone,
      refuted: refutation !== undefined,
    });
    if (refutation) return refuse(refutation);
    if (alone.length > 0) {
      return refuse(`${killCount(facts)}, and no remaining test kills ${alone.length} of them.`);
    }
    const doubt = claimed.some((id) => fateOf(id) !== "stays")
      ? "the test that is said to cover it does not stay as it is"
      : doubtAbout(facts);
    if (doubt) return refuse(`Not measured: ${doubt}.`);

    const duties = dutiesOf(facts);
    const unmet = duties.find(({ doers }) => doers.size === 0);
    if (unmet) return refuse(`No test that stays as it is was seen to ${unmet.describe()}.`);
    const summary = `${killCount(facts)}. The tests that remain kill them too, and run every line that it does.`;
    return { grade: "measured", summary, witnesses: fewestDoers(duties, claimed) };
  }

  return { judge, onlyKills };
}

function doubtAbout({ tests, mutants, killed }: Facts): string | undefined {
  if (tests.some(({ partlySeen }) => partlySeen)) {
    return "it reads a project file, starts a process, or has a row or a check that does not run here";
  }
  const missing = sumOf(tests, ({ sample }) => sample?.missing ?? 0);
  if (missing > 0) return `the time ran out with ${missing} of its most telling mutants untried`;
  if (mutants.filter(({ vetoOnly }) => !vetoOnly).length < THINNEST_SAMPLE) {
    return "the code that it runs has too few mutants to tell tests apart";
  }
  if (killed.every(({ vetoOnly }) => vetoOnly)) {
    return "it kills no mutant, so what it checks is unknown";
  }
  return undefined;
}

/** Each witness is held in place from now on, so reuse one wherever it will do. */
function fewestDoers(duties: readonly Duty[], preferred: readonly TestId[]): TestId[] {
  const chosen: TestId[] = [];
  for (const { doers } of duties.toSorted((a, b) => a.doers.size - b.doers.size)) {
    if (chosen.some((id) => doers.has(id))) continue;
    const [first] = doers;
    const next = preferred.find((id) => doers.has(id)) ?? first;
    if (next !== undefined) chosen.push(next);
  }
  return chosen;
}

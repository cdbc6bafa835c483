import type { Evidence, Fault } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import type { MeasuredMutant, MeasuredTest, Measurements } from "../domain/measurements.ts";
import { memoizeWeakly } from "../domain/memo.ts";

const FAULTS_SHOWN = 3;

/** What was measured about one written test, which pytest may collect under several ids. */
export type Facts = {
  tests: readonly MeasuredTest[];
  /** Every mutant that was settled for it, or that it was seen to kill. */
  mutants: readonly MeasuredMutant[];
  killed: readonly MeasuredMutant[];
  survived: readonly MeasuredMutant[];
};

type Index = { tests: Map<TestId, MeasuredTest>; kills: Map<TestId, MeasuredMutant[]> };

/** Undefined unless every one of the ids was seen to run. */
export function factsOf(ids: readonly TestId[], measurements: Measurements): Facts | undefined {
  const index = indexOf(measurements);
  const tests = ids.flatMap((id) => index.tests.get(id) ?? []);
  if (tests.length === 0 || tests.length < ids.length) return undefined;
  const sampled = tests.flatMap(({ sample }) => sample?.mutants ?? []);
  const killed = new Set(ids.flatMap((id) => index.kills.get(id) ?? []));
  const mutants = [
    ...new Set([...sampled.flatMap((position) => measurements.mutants[position] ?? []), ...killed]),
  ];
  const survived = mutants.filter(
    (mutant) => !killed.has(mutant) && ids.some((id) => mutant.survivedBy.includes(id)),
  );
  return { tests, mutants, killed: [...killed], survived };
}

const indexOf = memoizeWeakly((measurements: Measurements): Index => {
  const tests = new Map(measurements.tests.map((test) => [test.id, test]));
  const kills = new Map(measurements.tests.map(({ id }) => [id, [] as MeasuredMutant[]]));
  for (const mutant of measurements.mutants) {
    for (const killer of mutant.killedBy) kills.get(killer)?.push(mutant);
  }
  return { tests, kills };
});

export function evidenceOf(
  summary: string,
  facts?: Facts,
  onlyKills: readonly MeasuredMutant[] = [],
): Evidence {
  const { killed = [], survived = [] } = facts ?? {};
  // A mutant that another test kills is surely a fault; the others may change nothing.
  const survivors = survived
    .filter(({ vetoOnly }) => !vetoOnly)
    .toSorted((a, b) => Number(b.killedBy.length > 0) - Number(a.killedBy.length > 0));
  return {
    summary,
    mutantsRun: killed.length + survived.length,
    mutantsKilled: killed.length,
    onlyKills: faultsToShow(onlyKills),
    survivors: faultsToShow(survivors),
  };
}

function faultsToShow(mutants: readonly MeasuredMutant[]): Fault[] {
  return mutants.slice(0, FAULTS_SHOWN).map(({ fault }) => fault);
}

/** Why the test has no verdicts on mutants, as a clause; undefined if it has. */
export function whyUnmeasured({ tests }: Facts, measurements: Measurements): string | undefined {
  for (const { outcome, unreliable, sample } of tests) {
    if (outcome === "failed") return "it fails";
    if (outcome === "skipped") return "it is skipped here";
    if (unreliable) return unreliable;
    if (!sample) return measurements.problem ?? "the time for mutants ran out before its turn";
    if (sample.planned === 0) return "it runs no project code that can be mutated";
  }
  return undefined;
}

export function killCount({ killed, survived }: Facts): string {
  return `It kills ${killed.length} of the ${killed.length + survived.length} mutants tried on it`;
}

export function faultText({ path, line, before, after }: Fault): string {
  const short = (code: string) => code.trim().replace(/\s+/g, " ").slice(0, 120);
  return `${path}:${line} \`${short(before)}\` -> \`${short(after)}\``;
}

/** The facts about one test in a few lines, for an agent. Empty if there are none. */
export function describeEvidence(test: TestId, measurements: Measurements): string {
  const facts = factsOf([test], measurements);
  if (!facts) return "";
  const unmeasured = whyUnmeasured(facts, measurements);
  if (unmeasured) return `No mutants: ${unmeasured}.`;
  const alone = facts.killed.filter(({ exhausted, killedBy }) => exhausted && killedBy.length < 2);
  const { summary, onlyKills, survivors } = evidenceOf(`${killCount(facts)}.`, facts, alone);
  const peers = facts.killed
    .map(({ killedBy }) => killedBy.filter((other) => other !== test))
    .reduce(
      (common, next) => common.filter((id) => next.includes(id)),
      facts.killed[0]?.killedBy ?? [],
    );
  return [
    summary,
    ...peers.slice(0, 1).map((peer) => `${peer} kills them too.`),
    ...onlyKills.slice(0, 2).map((fault) => `Only it catches ${faultText(fault)}`),
    ...survivors.slice(0, 1).map((fault) => `It misses ${faultText(fault)}`),
  ].join("\n");
}

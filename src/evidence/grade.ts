import { sumOf } from "../domain/collections.ts";
import { carriesEdit, isUntried } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import type { TestCase, TestFile } from "../domain/suite.ts";
import { createDeletionJudge, type DeletionJudge } from "./deletion.ts";
import { evidenceOf, type Facts, factsOf, killCount, whyUnmeasured } from "./facts.ts";

type Grading = {
  measurements: Measurements;
  judge: DeletionJudge;
  idsOf(test: TestId): readonly TestId[];
  relianceOn(collected: TestId): Finding["reliesOn"];
  /** Tests that a finding names as the reason why another can go. */
  reliedOn: ReadonlySet<TestId>;
};

/**
 * Sets each finding's grade, evidence and `reliesOn`. A `measured` deletion relies only on tests
 * that no finding edits, so it holds whichever of the findings are applied. `files` is the whole suite.
 */
export function gradeFindings(
  findings: readonly Finding[],
  measurements: Measurements | undefined,
  files: readonly TestFile[],
  contextHashes?: ReadonlyMap<TestId, string>,
): Finding[] {
  if (!measurements)
    return findings.map((finding) => unmeasured(finding, "the tests were not run"));

  const cases = new Map<TestId, TestCase>();
  for (const written of files.flatMap((file) => file.cases)) {
    for (const id of [written.id, ...(written.collectedAs ?? [])]) cases.set(id, written);
  }
  const edits = findings.filter(carriesEdit);
  // An agent that wanted this test gone too was not counting on it.
  const overruled = findings.filter(({ category }) => category === "overruled");
  const fates = new Map([...overruled, ...edits].map(({ test, action }) => [test, action]));
  const grading: Grading = {
    measurements,
    judge: createDeletionJudge(measurements, (id) => {
      const written = cases.get(id);
      if (!written) return "unknown";
      const action = fates.get(written.id);
      if (action === undefined) return "stays";
      return action === "delete" ? "goes" : "contested";
    }),
    idsOf(test) {
      const written = cases.get(test);
      return (written?.id === test && written.collectedAs) || [test];
    },
    relianceOn(collected) {
      const written = cases.get(collected);
      if (!written) return [];
      const contextHash = contextHashes?.get(written.id);
      return [{ test: written.id, testHash: written.hash, contextHash }];
    },
    reliedOn: new Set(
      edits
        .filter(({ grade }) => grade === "proven")
        .flatMap(({ reliesOn }) => reliesOn.map(({ test }) => test)),
    ),
  };
  return findings.map((finding) => grade(finding, grading));
}

function unmeasured(finding: Finding, cause: string, facts?: Facts): Finding {
  if (finding.source === "rule" || finding.action === "keep") return finding;
  const why = finding.language === "python" ? cause : "only pytest tests can be";
  return { ...finding, grade: "judged", evidence: evidenceOf(`Not measured: ${why}.`, facts) };
}

function grade(given: Finding, grading: Grading): Finding {
  const facts = factsOf(grading.idsOf(given.test), grading.measurements);
  if (!facts) return unmeasured(given, "pytest did not run it");
  const finding = { ...given, seconds: sumOf(facts.tests, ({ seconds }) => seconds) };
  const cause = whyUnmeasured(facts, grading.measurements);
  if (cause) return unmeasured(finding, cause, facts);

  if (finding.action !== "delete") {
    const summary = `${killCount(facts)}.${isUntried(finding) ? " The new code has not been run." : ""}`;
    return { ...finding, evidence: evidenceOf(summary, facts) };
  }
  return finding.source === "rule"
    ? checkProof(finding, facts, grading)
    : gradeDeletion(finding, facts, grading);
}

/** A proof needs no support, but a fault that only this test catches shows it to be wrong. */
function checkProof(finding: Finding, facts: Facts, { idsOf, judge }: Grading): Finding {
  const twins = finding.reliesOn.flatMap(({ test }) => idsOf(test));
  const onlyKills = judge
    .onlyKills(facts)
    .filter(({ killedBy }) => !twins.some((twin) => killedBy.includes(twin)));
  if (onlyKills.length === 0) {
    return { ...finding, evidence: evidenceOf(`${killCount(facts)}.`, facts) };
  }
  const summary = "The rule does not hold here: no remaining test catches what this one does.";
  return { ...finding, grade: "lossy", evidence: evidenceOf(summary, facts, onlyKills) };
}

function gradeDeletion(finding: Finding, facts: Facts, grading: Grading): Finding {
  const { coveredBy } = finding;
  const claimed = coveredBy === null ? [] : grading.idsOf(coveredBy);
  const verdict = grading.judge.judge(facts, claimed);
  if (verdict.grade !== "measured") {
    return {
      ...finding,
      ...(verdict.refuted && { coveredBy: null, reliesOn: [] }),
      grade: verdict.grade,
      evidence: evidenceOf(verdict.summary, facts, verdict.onlyKills),
    };
  }
  if (grading.reliedOn.has(finding.test)) {
    return unmeasured(finding, "another finding relies on this test", facts);
  }
  const reliance = [...claimed, ...verdict.witnesses].flatMap(grading.relianceOn);
  return {
    ...finding,
    grade: "measured",
    reliesOn: [...new Map(reliance.map((entry) => [entry.test, entry])).values()],
    evidence: evidenceOf(verdict.summary, facts),
  };
}

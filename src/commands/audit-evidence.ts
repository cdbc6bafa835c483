import type { Project } from "../config/project.ts";
import { messageOf } from "../domain/errors.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import type { Measurements } from "../domain/measurements.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { type MeasureOptions, measureTests } from "./measure.ts";

/** Where an audit gets its measurements. A failure gives fewer of them, and a sentence in `problems`. */
type EvidenceSource = {
  /** Before any verdict: outcomes and lines, and with `mutants` their kills too. */
  survey(targets: readonly TestId[], mutants: boolean): Promise<Measurements | undefined>;
  /** After the verdicts: the time budget goes to the tests that they concern. */
  examine(findings: readonly Finding[]): Promise<Measurements | undefined>;
  problems: string[];
};

/** Of the time for mutants, the part that is spent before there are verdicts. */
const SURVEY_SHARE = 0.25;

export function givenEvidence(measurements: Measurements | undefined): EvidenceSource {
  return { survey: async () => measurements, examine: async () => measurements, problems: [] };
}

export function measuredEvidence(
  project: Project,
  { tree, files }: { tree: SourceTree; files: readonly TestFile[] },
  signal?: AbortSignal,
  fresh?: boolean,
): EvidenceSource {
  const cases = files.flatMap(({ language, cases }) => (language === "python" ? cases : []));
  const collectedAs = new Map(cases.map(({ id, collectedAs }) => [id, collectedAs ?? [id]]));
  const problems: string[] = [];
  let surveyed: Measurements | undefined;
  let spent = 0;

  const measure = async (tests: readonly TestId[], options: MeasureOptions) => {
    const ids = tests.flatMap((test) => collectedAs.get(test) ?? []);
    if (ids.length === 0 || signal?.aborted) return undefined;
    try {
      return await measureTests(project, ids, { ...options, signal, parsed: tree });
    } catch (error) {
      if (!signal?.aborted) problems.push(`The tests could not be measured: ${messageOf(error)}`);
      return undefined;
    }
  };

  return {
    problems,
    async survey(targets, mutants) {
      spent = mutants ? project.settings.evidenceSeconds * SURVEY_SHARE : 0;
      surveyed = await measure(targets, { seconds: spent, fresh: fresh && mutants });
      return surveyed;
    },
    async examine(findings) {
      if (!surveyed) return undefined;
      const concerned = findings
        .filter((finding) => urgency(finding) > 0)
        .sort((a, b) => urgency(b) - urgency(a));
      const claims = new Map(
        concerned.flatMap(({ test, coveredBy }) => (coveredBy ? [[test, coveredBy]] : [])),
      );
      const examined = await measure(
        concerned.map(({ test }) => test),
        { claims, seconds: project.settings.evidenceSeconds - spent, fresh: fresh && spent === 0 },
      );
      if (!examined) return surveyed;
      // A sample points into the mutants of its own run.
      const known = new Set(examined.tests.map(({ id }) => id));
      const others = surveyed.tests.flatMap(({ sample: _, ...test }) =>
        known.has(test.id) ? [] : test,
      );
      return {
        ...examined,
        tests: [...examined.tests, ...others],
        testCode: [...new Set([...examined.testCode, ...surveyed.testCode])],
      };
    },
  };
}

/** An agent's deletion needs evidence, a weak test gains from it, and a proof is only checked by it. */
function urgency({ action, source }: Finding): number {
  if (action === "delete") return source === "agent" ? 3 : 1;
  return action === "rewrite" ? 2 : 0;
}

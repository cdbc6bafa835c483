import { groupBy } from "../../domain/collections.ts";
import { oneLine } from "../../domain/one-line.ts";
import type { TestCase } from "../../domain/suite.ts";
import { contentHash } from "../../system/hash.ts";
import type { Assignment } from "../groups.ts";
import type { Ledger } from "./ledger.ts";
import type { ReportedVerdict, TestVersion, Verdict } from "./verdict.ts";

type ReportCheck =
  { kind: "accepted"; verdicts: Verdict[] } | { kind: "rejected"; problems: string[] };

/** Says what is wrong with a test's new code, if its language has a check. */
export type CodeCheck = (language: string, code: string) => string | undefined;

type Entry = { test: TestCase; said: ReportedVerdict };

const YESES_TO_KEEP = 3;
const LONGEST_REASON = 500;

/** Accepts a file's report whole, or lists everything that is wrong with it. */
export function checkReport(
  reported: readonly ReportedVerdict[],
  { file, tests }: Assignment,
  ledger: Ledger,
  checkCode: CodeCheck,
): ReportCheck {
  const problems: string[] = [];
  const wanted = new Map(tests.flatMap((test) => [test.id, test.name].map((key) => [key, test])));
  const entries = new Map<string, Entry>();
  for (const said of reported) {
    const test = wanted.get(said.test);
    if (!test) problems.push(`${said.test} is not among this file's tests that need a verdict.`);
    else if (entries.has(test.id)) problems.push(`${test.id} has more than one verdict.`);
    else entries.set(test.id, { test, said });
  }
  problems.push(...tests.flatMap(({ id }) => (entries.has(id) ? [] : `${id} has no verdict.`)));

  const merges = groupBy(
    [...entries.values()].filter(({ said }) => said.action === "merge" && said.mergeGroup),
    ({ said }) => said.mergeGroup,
  );
  const merged = new Map(
    [...merges].map(([name, members]) => {
      problems.push(...mergeProblems(members).map((problem) => `The merge "${name}" ${problem}.`));
      return [name, mergeOf(members)];
    }),
  );

  const verdicts = [...entries.values()].map(({ test, said }): Verdict => {
    const { bar, action, category, confidence, coveredBy, code } = said;
    const cover =
      action === "delete" && coveredBy
        ? (ledger.versionOf(`${file.path}::${coveredBy}`) ?? ledger.versionOf(coveredBy))
        : undefined;
    const codeProblem = code && action !== "keep" ? checkCode(file.language, code) : undefined;
    const own = [...contradictionsOf(said, cover), ...(codeProblem ? [codeProblem] : [])];
    problems.push(...own.map((problem) => `${test.id} ${problem}.`));
    return {
      ...(ledger.versionOf(test.id) as TestVersion),
      bar,
      action,
      category,
      confidence,
      cover,
      reason: oneLine(said.reason).slice(0, LONGEST_REASON),
      ...(action === "rewrite" && { newCode: newCodeOf(said) }),
      ...(action === "merge" && merged.get(said.mergeGroup)),
    };
  });
  problems.push(...ledger.conflictsOf(verdicts));
  return problems.length > 0 ? { kind: "rejected", problems } : { kind: "accepted", verdicts };
}

function contradictionsOf(said: ReportedVerdict, cover: TestVersion | undefined): string[] {
  const { action, bar, coveredBy } = said;
  const passes = Object.values(bar).filter(Boolean).length >= YESES_TO_KEEP;
  const onlyProof = bar.realDamage && bar.onlyGuard;
  const deletes = action === "delete";
  const checks: [unknown, string][] = [
    [oneLine(said.reason) === "", "has no reason"],
    [
      action === "keep" && !passes && !onlyProof && said.confidence !== "low",
      "is kept but fails the bar; correct the answers or the action, or keep it at low confidence",
    ],
    [deletes && passes && !coveredBy, "is deleted but passes the bar"],
    [deletes && said.category === "valuable", "is deleted but called valuable"],
    [deletes && said.category === "duplicate" && !coveredBy, "is a duplicate with no coveredBy"],
    [deletes && coveredBy && bar.onlyGuard, "cannot be both the only guard and coveredBy another"],
    [deletes && coveredBy && !cover, `is coveredBy ${coveredBy}, which is not a test`],
    [action === "merge" && !said.mergeGroup, "is a merge with no mergeGroup"],
    [action === "rewrite" && !said.code?.trim(), "is a rewrite with no code"],
  ];
  return checks.flatMap(([applies, problem]) => (applies ? problem : []));
}

function mergeProblems(members: readonly Entry[]): string[] {
  const codes = new Set(members.flatMap(({ said }) => said.code?.trim() || []));
  const owners = new Set(members.map(({ test }) => test.name.split("::").slice(0, -1).join("::")));
  return [
    ...(members.length < 2 ? ["needs at least two members"] : []),
    ...(codes.size === 1 ? [] : ["needs its code on exactly one member"]),
    ...(owners.size > 1 ? ["has members in different classes or suites"] : []),
  ];
}

/** The model's own name for a group is unique only within one report, so content names it. */
function mergeOf(members: readonly Entry[]): Pick<Verdict, "merge" | "newCode"> {
  const carrier = members.find(({ said }) => said.code?.trim());
  const newCode = carrier && newCodeOf(carrier.said);
  const content = [members.map(({ test }) => `${test.id} ${test.hash}`).sort(), newCode];
  const group = contentHash(JSON.stringify(content)).slice(0, 8);
  return { merge: { group, members: members.length }, newCode };
}

function newCodeOf({ code = "", imports = [] }: ReportedVerdict): Verdict["newCode"] {
  return { code: code.replaceAll("\r\n", "\n").trim(), imports };
}

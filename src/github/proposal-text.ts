import { isUntried } from "../domain/edit-units.ts";
import type { Finding, Grade } from "../domain/finding.ts";
import { GRADE_MEANINGS } from "../domain/grades.ts";
import { type TestId, withoutPath } from "../domain/ids.ts";
import { codeSpan, escapeMarkdown, fence } from "../domain/markdown.ts";
import type { Proposal } from "./markers.ts";
import { idOf } from "./memory.ts";

/** A proposal as it applies to one commit. */
export type Offer = {
  proposal: Proposal;
  /** Absent for advice. */
  diff?: string;
};

/** The address of a test's code. */
export type LinkTo = (test: TestId) => string;

const VERBS = { keep: "Keep", delete: "Delete", merge: "Merge", rewrite: "Repair" };
const NAMES_SHOWN = 4;
const FAULTS_SHOWN = 3;
/** A test's name could mention someone or skip CI by an odd character, and close an issue by its number or address. */
const ACTS_IN_A_COMMIT = /[^\p{L}\p{N} ./:_-]|(?<=\bGH)-(?=\d)|(?<=\/(?:issues|pull))\/(?=\d)/giu;

export function titleOf({ findings }: Proposal, linkTo?: LinkTo): string {
  const names = findings.slice(0, NAMES_SHOWN).map(({ test }) => nameOf(test, linkTo));
  const more = findings.length > NAMES_SHOWN ? ` and ${findings.length - NAMES_SHOWN} more` : "";
  return `${VERBS[findings[0].action]} ${names.join(", ")}${more}`;
}

/** The verdict, its reason, the covering test, the grade and its evidence. */
export function describeProposal(proposal: Proposal, linkTo: LinkTo): string {
  const [finding] = proposal.findings;
  const { coveredBy, evidence, protection } = finding;
  const grade = weakestGrade(proposal.findings);
  const facts = [
    coveredBy && `Covered by ${nameOf(coveredBy, linkTo)}.`,
    `Grade **${grade}**: ${GRADE_MEANINGS[grade]}. ${escapeMarkdown(evidence?.summary ?? "")}`.trim(),
    ...proposal.findings
      .flatMap((member) => member.evidence?.onlyKills ?? [])
      .slice(0, FAULTS_SHOWN)
      .map(
        ({ path, line, before, after }) =>
          `Only this test notices ${codeSpan(before)} becoming ${codeSpan(after)} at ${codeSpan(`${path}:${line}`)}.`,
      ),
    protection && `Protected: ${escapeMarkdown(protection)}`,
    isUntried(finding) && "A model wrote this code. It has not been run.",
  ];
  const list = facts.flatMap((fact) => (fact ? [`- ${fact}`] : []));
  return `**${titleOf(proposal)}.** ${escapeMarkdown(finding.reason)}\n\n${list.join("\n")}`;
}

/** Which command takes the proposal. */
export function takenBy({ proposal, diff }: Offer): string {
  if (diff === undefined) return "advice only";
  return codeSpan(proposal.plain ? "/tests-diet apply" : `/tests-diet apply ${idOf(proposal)}`);
}

/** `block` holds the lines of a suggestion; without it, the edit shows as a diff. */
export function threadText(offer: Offer, linkTo: LinkTo, block?: readonly string[]): string {
  const suggestion = block && fence(block.map((line) => `${line}\n`).join(""), "suggestion");
  const edit = suggestion ?? (offer.diff && fence(offer.diff, "diff"));
  return paragraphs(
    describeProposal(offer.proposal, linkTo),
    edit,
    `<sub>${commands(offer)}</sub>`,
  );
}

export function keptText(proposal: Proposal): string {
  return `~~${titleOf(proposal)}.~~ Kept. This pull request will not hear of it again.`;
}

export function closedText(proposal: Proposal, appliedIn?: string): string {
  return `~~${titleOf(proposal)}.~~ ${appliedIn ? `Applied in ${appliedIn}.` : "This no longer applies."}`;
}

export function commitText(proposals: readonly Proposal[], footer: string) {
  const lines = proposals.map((proposal) => {
    const { findings } = proposal;
    const names = findings.map(({ test }) => test.replace(ACTS_IN_A_COMMIT, "?"));
    return `- ${VERBS[findings[0].action]} ${names.join(", ")} (${weakestGrade(findings)})`;
  });
  return { headline: "Prune redundant tests", body: paragraphs(lines.join("\n"), footer) };
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function weakestGrade(findings: readonly Finding[]): Grade {
  const grades = Object.keys(GRADE_MEANINGS) as Grade[];
  return grades.findLast((grade) => findings.some((one) => one.grade === grade)) ?? "judged";
}

function commands({ proposal, diff }: Offer): string {
  const keep = `To dismiss it, resolve this thread or comment ${codeSpan(`/tests-diet keep ${idOf(proposal)}`)}.`;
  if (diff === undefined) return `This is advice, with no edit. ${keep}`;
  const alone = `${codeSpan(`/tests-diet apply ${idOf(proposal)}`)}, or \`/tests-diet apply\` as a reply here`;
  return proposal.plain
    ? `Plain \`/tests-diet apply\` takes this. To take it alone: ${alone}. ${keep}`
    : `Plain \`/tests-diet apply\` leaves this. To take it: \`/tests-diet apply all\`, ${alone}. ${keep}`;
}

function nameOf(test: TestId, linkTo?: LinkTo): string {
  const name = codeSpan(withoutPath(test));
  return linkTo ? `[${name}](${linkTo(test)})` : name;
}

import type { AuditReport } from "../domain/audit-report.ts";
import { counted, dollars } from "../domain/figures.ts";
import { codeSpan, escapeMarkdown, fence } from "../domain/markdown.ts";
import type { Scope } from "./markers.ts";
import { idOf } from "./memory.ts";
import {
  describeProposal,
  type LinkTo,
  type Offer,
  paragraphs,
  takenBy,
  titleOf,
  weakestGrade,
} from "./proposal-text.ts";

type Summary = {
  scope: Scope;
  /** Offers that have a thread of their own. */
  inline: readonly Offer[];
  listed: readonly Offer[];
  /** How many more did not fit. */
  leftOut: number;
  note: string;
  linkTo: LinkTo;
};

/** Later entries take one line each, so that a body holds hundreds of them. */
const DETAILED_ENTRIES = 20;
const LONGEST_DIFF = 4000;
const LONGEST_REASON = 500;

export function heading(scope: Scope, text: string): string {
  const label = [scope.prefix.slice(0, -1), scope.name].filter(Boolean).join(", ");
  return `### tests-diet${label && ` (${escapeMarkdown(label)})`}: ${text}`;
}

export function summaryText({ scope, inline, listed, leftOut, note, linkTo }: Summary): string {
  const total = inline.length + listed.length + leftOut;
  if (total === 0) return paragraphs(heading(scope, "no open proposals"), note);
  const entry = (offer: Offer) => entryLine(offer, linkTo);
  return paragraphs(
    heading(scope, `${counted(total, "proposal")} for the tests in this pull request`),
    [...inline, ...listed].map(entry).join("\n"),
    leftOut > 0 && `${leftOut} more did not fit. They are listed as these are dealt with.`,
    ...listed.slice(0, DETAILED_ENTRIES).map((offer) => details(offer, linkTo)),
    note,
    "<sub>Writers can comment `/tests-diet apply`, `/tests-diet apply all`, `/tests-diet keep ID` or `/tests-diet help`.</sub>",
  );
}

function entryLine(offer: Offer, linkTo: LinkTo): string {
  const { proposal } = offer;
  const grade = weakestGrade(proposal.findings);
  return `- ${titleOf(proposal, linkTo)} · ${grade} · ${codeSpan(idOf(proposal))} · ${takenBy(offer)}`;
}

function details({ proposal, diff }: Offer, linkTo: LinkTo): string {
  return paragraphs(
    `<details><summary>Why ${escapeMarkdown(idOf(proposal))}</summary>`,
    describeProposal(proposal, linkTo),

    diff && (diff.length <= LONGEST_DIFF ? fence(diff, "diff") : "The diff is too long to show."),
    "</details>",
  );
}

/** Tells an audit that found nothing from one that did not finish. */
export function auditNote({ files, problems = [] }: AuditReport): string {
  const unaudited = files.filter((file) => file.unaudited !== undefined);
  const reason = unaudited[0]?.unaudited ?? problems[0];
  if (reason === undefined) return "";
  const extent = unaudited.length > 0 ? ` for ${counted(unaudited.length, "file")}` : "";
  return `**The audit is incomplete${extent}.** ${escapeMarkdown(reason.slice(0, LONGEST_REASON))}`;
}

export function costNote({ model, usage }: AuditReport): string {
  return model
    ? `Audited by the rules and ${codeSpan(model)}, for ${escapeMarkdown(dollars(usage.cost))}.`
    : "Audited by the rules alone, with no model.";
}

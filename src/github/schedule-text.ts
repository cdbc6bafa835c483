import type { AuditReport } from "../domain/audit-report.ts";
import { sumOf } from "../domain/collections.ts";
import { counted } from "../domain/figures.ts";
import { codeSpan, escapeMarkdown } from "../domain/markdown.ts";
import { promisesOf } from "../domain/promises.ts";
import { fitBody, type Proposal, type Scope, withMarker } from "./markers.ts";
import { findingsOf, idOf } from "./memory.ts";
import {
  describeProposal,
  type LinkTo,
  paragraphs,
  titleOf,
  weakestGrade,
} from "./proposal-text.ts";
import { auditNote, costNote, heading } from "./summary-text.ts";

export type PruningOutcome =
  | { kind: "pull request"; number: number }
  | { kind: "branch only"; url: string; reason: string }
  | { kind: "left alone"; branch: string }
  | { kind: "nothing verified" | "not verified" };

type Context = { scope: Scope; linkTo: LinkTo; runUrl: string };

const LISTED_IN_ISSUE = 50;

export function pruningBody(proposals: readonly Proposal[], { scope, linkTo, runUrl }: Context) {
  // Closing the pull request rejects all of them, so the marker holds even those that are not shown.
  const marker = {
    kind: "pruning" as const,
    scope,
    proposals: proposals.map(withoutBulk),
    promises: promisesOf(findingsOf(proposals)),
  };
  if (proposals.length === 0) return withMarker(marker, "The latest audit has no verified edits.");
  return fitBody(proposals.length, (shown) =>
    withMarker(
      marker,
      paragraphs(
        `The affected tests passed with ${counted(proposals.length, "edit")} made, in [this run](${runUrl}).`,
        ...proposals
          .slice(0, shown)
          .map((one) => `${describeProposal(one, linkTo)}\n- Id ${codeSpan(idOf(one))}`),
        shown < proposals.length && `${proposals.length - shown} more did not fit here.`,
        "To drop one edit at the next run, comment `/tests-diet keep ID`. Close this pull request to reject them all for good. Once you push to the branch, tests-diet leaves it alone.",
        "If the workflow's own token opened this, its checks wait for a writer to approve them.",
      ),
    ),
  );
}

export function trackingText(
  report: AuditReport,
  proposals: readonly Proposal[],
  { scope, linkTo, runUrl, pruning }: Context & { pruning?: PruningOutcome },
): string {
  const tests = sumOf(report.files, (file) => file.tests);
  const entry = (one: Proposal) =>
    `- ${titleOf(one, linkTo)} · ${weakestGrade(one.findings)} · ${escapeMarkdown(one.findings[0].category)}`;
  return fitBody(Math.min(proposals.length, LISTED_IN_ISSUE), (shown) =>
    withMarker(
      { kind: "tracking", scope },
      paragraphs(
        heading(scope, `${counted(proposals.length, "proposal")} for ${counted(tests, "test")}`),
        auditNote(report),
        pruning && describePruning(pruning),
        proposals.slice(0, shown).map(entry).join("\n"),
        shown < proposals.length && `${proposals.length - shown} more are in the full report.`,
        `${costNote(report)} The full report is an artifact of [this run](${runUrl}).`,
      ),
    ),
  );
}

function describePruning(pruning: PruningOutcome): string {
  switch (pruning.kind) {
    case "pull request":
      return `The verified edits are in #${pruning.number}.`;
    case "branch only":
      return `The verified edits are on a branch: [open a pull request for it](${pruning.url}). ${escapeMarkdown(pruning.reason)} Check the setting "Allow GitHub Actions to create and approve pull requests", under Settings, Actions, General.`;
    case "left alone":
      return `${codeSpan(pruning.branch)} holds someone else's work, so it was left alone. Merge or delete it to get new edits.`;
    case "nothing verified":
      return "No edit was ready for a pull request.";
    case "not verified":
      return "No `verify` job reported, so the pruning pull request was left as it is.";
  }
}

function withoutBulk(proposal: Proposal): Proposal {
  const [first, ...rest] = proposal.findings.map((finding) => ({
    ...finding,
    reason: "",
    reliesOn: [],
    evidence: undefined,
    newCode: undefined,
  }));
  return { ...proposal, findings: [first ?? proposal.findings[0], ...rest] };
}

import type { AuditProgress, GroupProgress } from "../domain/audit-progress.ts";
import type { Usage } from "../domain/audit-report.ts";
import { sumOf } from "../domain/collections.ts";
import { counted, dollars } from "../domain/figures.ts";
import { sumUsage } from "../domain/usage.ts";
import { printable } from "./terminal.ts";

type Screen = { columns: number; rows: number };

const STATE_WORDS = { running: "Auditing", done: "Audited", unfinished: "Stopped" };
const MOST_TELLING_FIRST = ["running", "unfinished", "waiting", "done"];
const FIGURE_WIDTH = 9;
const LABEL_WIDTH = { least: 12, most: 44 };
const ROOM_FOR_ACTIVITY = 14;

export function progressHeadline({ state, model, reused, groups }: AuditProgress): string {
  const total = (field: "tests" | "testsJudged"): number =>
    reused + sumOf(groups, (group) => group[field]);
  const stored = reused > 0 ? ` (${reused} from earlier runs)` : "";
  const spent = spending(sumUsage(groups.map(({ usage }) => usage)));
  return `${STATE_WORDS[state]}: ${total("testsJudged")} of ${counted(total("tests"), "test")}${stored}, ${spent}, ${model}`;
}

/** One line on a group that has ended, for logs. */
export function groupLine({ label, tests, testsJudged, usage, activity }: GroupProgress): string {
  const judged = `${testsJudged} of ${counted(tests, "test")}`;
  return printable(`${label}: ${judged}, ${spending(usage)}. ${activity}`);
}

/** A table of the agents that fits the screen, so that it can be redrawn in place. */
export function progressTable(progress: AuditProgress, { columns, rows }: Screen): string[] {
  const groups = progress.groups.toSorted(
    (a, b) => MOST_TELLING_FIRST.indexOf(a.state) - MOST_TELLING_FIRST.indexOf(b.state),
  );
  const shown = groups.length > rows - 3 ? groups.slice(0, Math.max(0, rows - 4)) : groups;
  const longest = Math.max(LABEL_WIDTH.least, ...shown.map(({ label }) => label.length));
  const room = Math.max(LABEL_WIDTH.least, columns - 4 * FIGURE_WIDTH - ROOM_FOR_ACTIVITY);
  const width = Math.min(longest, room, LABEL_WIDTH.most);
  const row = (label: string, figures: (string | number)[], activity: string): string => {
    const name = label.length > width ? `…${label.slice(1 - width)}` : label.padEnd(width);
    return `${name}${figures.map((figure) => `${figure}`.padStart(FIGURE_WIDTH)).join("")}  ${activity}`;
  };

  const lines = [
    progressHeadline(progress),
    ...(groups.length > 0 ? [row("group", ["files", "turns", "tokens", "cost"], "now")] : []),
    ...shown.map(({ label, filesJudged, paths, usage, activity, state }) =>
      row(
        label,
        [`${filesJudged}/${paths.length}`, usage.requests, tokensOf(usage), dollars(usage.cost)],
        activity || state,
      ),
    ),
    ...(shown.length < groups.length ? [`and ${groups.length - shown.length} more`] : []),
  ];
  return lines.map((line) => printable(line).slice(0, columns - 1));
}

function spending(usage: Usage): string {
  const tokens = counted(tokensOf(usage), "token");
  return `${counted(usage.requests, "request")}, ${tokens}, ${dollars(usage.cost)}`;
}

function tokensOf({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

import type { AuditReport } from "../domain/audit-report.ts";
import { groupBy, sumOf } from "../domain/collections.ts";
import { editUnits } from "../domain/edit-units.ts";
import { counted } from "../domain/figures.ts";
import type { Finding } from "../domain/finding.ts";
import { withoutPath } from "../domain/ids.ts";
import { oneLine } from "../domain/one-line.ts";

const MOST_IN_A_SECTION = 20;
const MOST_IN_ADVICE = 5;
const MOST_NAMED_MEMBERS = 6;

const SECTIONS: Record<string, (finding: Finding) => boolean> = {
  Stale: ({ category }) => ["code-gone", "import-gone"].includes(category),
  "Always skipped": ({ category }) => category === "always-skipped",
  Duplicate: ({ action, coveredBy }) => action === "delete" && coveredBy !== null,
  Mergeable: ({ action }) => action === "merge",
  Other: () => true,
};

/** The report of the extension's `/prune-tests`. */
export function renderPruneReport({ files, findings, notices }: AuditReport): string {
  const bySection = groupBy(
    findings.filter(({ action }) => action !== "keep"),
    (finding) => Object.entries(SECTIONS).find(([, holds]) => holds(finding))?.[0],
  );
  const sections = [
    ...Object.keys(SECTIONS).map((title) => section(title, itemsOf(bySection.get(title) ?? []))),
    section(
      "Whole files",
      notices.map(({ path, reason }) => `${path}: ${reason}`),
    ),
  ].flat();
  const tests = sumOf(files, (file) => file.tests);
  const scope = `${counted(tests, "test")} in ${counted(files.length, "file")}`;
  if (sections.length === 0) return `Nothing to prune among ${scope}.`;
  const next = "`tests-diet audit --no-model` and then `tests-diet apply` make the safe edits.";
  return [...sections, `Read ${scope}, and changed nothing. ${next}`].join("\n\n");
}

/** What an agent is told when its own edit has added waste. */
export function renderEditAdvice(findings: readonly Finding[]): string {
  const heading = "tests-diet: after this edit, an audit would delete or merge these tests.";
  return [heading, ...bullets(itemsOf(findings), MOST_IN_ADVICE)].join("\n");
}

/** A merge is one item. */
function itemsOf(findings: readonly Finding[]): string[] {
  return editUnits(findings).map((members) => {
    const [{ action, path, startLine, reason }] = members;
    const names = members
      .slice(0, MOST_NAMED_MEMBERS)
      .map(({ test }) => withoutPath(test))
      .join(", ");
    const rest = members.length > MOST_NAMED_MEMBERS ? ", ..." : "";
    return `${path}:${startLine} ${action} ${names}${rest}: ${reason}`;
  });
}

function section(title: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  return [[`${title} (${items.length})`, ...bullets(items, MOST_IN_A_SECTION)].join("\n")];
}

function bullets(items: readonly string[], most: number): string[] {
  const more = items.length > most ? [`... and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].map((item) => `- ${oneLine(item)}`);
}
